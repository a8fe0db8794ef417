//! Tests which input counts as one of the things to try.

use super::*;
use crate::client::running::{Deed, Deeds};

impl InputRig {
    fn click(&mut self, button: MouseButton) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.send(WindowEvent::from(MouseButtonInput { button, state, window: Entity::PLACEHOLDER }));
        }
    }

    fn deeds(&mut self) -> Vec<Deed> {
        self.get::<Deeds>().done.iter().copied().collect()
    }
}

#[test]
fn a_thing_to_try_counts_when_the_player_does_it_and_not_when_a_script_does() {
    let house = "fill -1 0 -5 1 3 -4 brick; select wand";
    let cherry = "hollow -1 -1 -1 1 4 1 stone; look 0 89; select cherry; fruit 1 0.5 0.2 0.5";
    for (setup, deed) in
        [("look 0 -40; select brick", Deed::Build), (house, Deed::Loosen), (cherry, Deed::Merge)]
    {
        let mut scripted = InputRig::new(&format!("{setup}; hold place"));
        let before = (scripted.game().world().digest(), scripted.game().score());
        scripted.wait(if deed == Deed::Merge { 6.0 } else { 0.1 });
        assert_ne!((scripted.game().world().digest(), scripted.game().score()), before, "{deed:?}");
        assert_eq!(scripted.deeds(), []);

        let mut rig = InputRig::new(setup);
        for _ in 0..if deed == Deed::Merge { 20 } else { 1 } {
            rig.click(MouseButton::Right);
            rig.wait(0.3);
        }
        assert_eq!(rig.deeds(), [deed]);
    }
}

#[test]
fn a_car_counts_as_driven_only_under_the_players_own_keys() {
    let mut scripted = InputRig::new("scene garage; hold forward");
    scripted.wait(3.0);
    assert!(scripted.speed() > 5.0 && scripted.deeds().is_empty());

    let mut rig = InputRig::new("scene garage");
    rig.key(KeyCode::KeyW, "w", ButtonState::Pressed);
    rig.wait(3.0);
    assert_eq!(rig.deeds(), [Deed::Drive]);
}

#[test]
fn a_squish_from_a_panel_counts_unless_it_is_refused() {
    let mut rig = InputRig::new("fill -1 0 -5 1 3 -4 brick");
    let mut soften = |y: i32| {
        let order =
            move |mut driver: Driver| driver.order(Command::LoosenBuild(BlockPos::new(0, y, -4), 0.5));
        rig.app.world_mut().run_system_once(order).unwrap();
        rig.deeds()
    };
    assert_eq!([soften(9), soften(1)], [vec![], vec![Deed::Loosen, Deed::Squish]]);
}
