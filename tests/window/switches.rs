use serde_json::json;

use crate::desktop::Window;

#[test]
fn a_door_is_given_a_channel_where_it_stands_and_a_click_on_a_lever_opens_both_halves() {
    let setup = "scene flat; view 32; set 0 0 -3 planks shape=door channel=red;
        set 0 1 -3 planks shape=door half=top channel=red;
        set 2 1 0 lever facing=west channel=blue; tp 0.5 0 0.5; look 0 0";
    let mut window = Window::open(setup, "show block 0 0 -3; show channels");
    window.send("key c");
    window.let_time_pass();
    window.click_at(573, 86);
    window.until("the lower half follows blue", |window| window.get("channel") == "blue");
    window.send("key c");
    window.console("look 90 0");
    window.send("click 3");
    window.until("the door is open", |window| {
        window.get("state") == "open" && *window.get("on") == json!(["blue"])
    });
}
