//! The blueprints that come with the game. Each is a script of a player's own commands, which ends by copying what it built.

use super::Script;
use crate::game::{Blueprint, Game, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShippedBlueprint {
    pub name: &'static str,
    script: &'static str,
}

macro_rules! shipped {
    ($($name:literal),*) => {
        [$(ShippedBlueprint { name: $name, script: include_str!(concat!("../../assets/blueprints/", $name, ".txt")) }),*]
    };
}

impl ShippedBlueprint {
    pub const ALL: [Self; 6] = shipped!["car", "catapult", "swing", "see-saw", "windmill", "balloon-basket"];

    /// What it is and how it is worked, which is the comment that its script starts with.
    pub fn description(self) -> &'static str {
        self.script.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    pub fn blueprint(self) -> Blueprint {
        let mut game = Game::new(Scene::Void, 0);
        let played =
            Script::parse(self.name, self.script).and_then(|script| script.run(&mut game, std::io::sink()));
        played.expect("the game's own scripts are tested");
        game.copied().expect("each script ends with a copy").clone()
    }
}
