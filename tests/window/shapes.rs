use crate::desktop::Window;

#[test]
fn keys_turn_the_block_in_hand_into_a_door_that_a_right_click_opens() {
    let mut window = Window::open("scene flat; view 32; select planks; look 0 -30", "show block 0 1 -3");
    // From the cube, the way back passes the plaque, the gate and the trapdoor.
    window.send("key r key q key q key q key q key q");
    window.let_time_pass();
    window.send("click 3");
    window.until("the door has its top half", |window| window.get("shape") == "door");
    window.console("look 0 0");
    window.send("click 3");
    window.until("the door is open", |window| window.get("state") == "open");
    window.send("keydown w");
    window.until("the player walks through it", |window| window.position(2) < -4.0);
}

#[test]
fn a_whole_belt_takes_a_new_speed_where_it_stands() {
    let belt =
        "fill -2 0 -3 3 0 -3 conveyor facing=east; set 4 1 -3 conveyor shape=slope facing=west speed=-2.5";
    let mut window = Window::open(&format!("scene flat; view 32; {belt}; look 0 -20"), "show block 4 1 -3");
    window.send("key c");
    window.let_time_pass();
    window.click_at(540, 113);
    window.until("the slope runs uphill at the new speed", |window| window.get("speed") == "-6");
}
