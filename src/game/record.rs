//! The `progress` record of a world file: all of a game that is neither a block nor a toy.
//!
//! The names and the nesting here are the file format, and the live structs are free to differ from them. A field
//! that is added needs `#[serde(default)]`. Both conversions name every live field, so the compiler refuses a new
//! one until it is either recorded or left out on purpose.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::editing::History;
use super::machines::{FairScoresRecord, Machines, MachinesRecord, MoreMachinesRecord};
use super::player_state::{
    BallJump, FairRace, JointMark, PlayerState, Repeater, ScriptedInput, Sitting, WedgeTimer,
};
use super::sandbox::{Dispensers, Exhibit, Sandbox, Switchboard};
use super::{Course, Day, Game, Grip, Hotbar, Race, ToyClock};
use crate::player::{Actions, Player};
use crate::toys::Toys;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub(crate) struct ProgressRecord {
    ticks: u64,
    spawn: DVec3,
    pub player: Player,
    hotbar: Hotbar,
    machines: MachinesRecord,
    score: u64,
    #[serde(default)]
    day: Day,
    #[serde(default)]
    play: PlayRecord,
    held: Actions,
    tapped: Actions,
    held_before: Actions,
    double_tap: u32,
    placing: Repeater,
    removing: Repeater,
    #[serde(default, skip_serializing_if = "FairPlayRecord::is_unused")]
    fair_play: FairPlayRecord,
}

/// What keeps rewinding from winning a best score or time. A part is there only if rewinding has made a difference.
#[derive(Default, Serialize, Deserialize)]
struct FairPlayRecord {
    scores: Option<FairScoresRecord>,
    race: Option<FairRace>,
}

impl FairPlayRecord {
    fn is_unused(&self) -> bool {
        self.scores.is_none() && self.race.is_none()
    }
}

/// The part of the record that the first worlds of format 1 lack.
#[derive(Default, Serialize, Deserialize)]
struct PlayRecord {
    clock: ToyClock,
    grip: Option<Grip>,
    spring: BallJump,
    #[serde(default)]
    wedge: WedgeTimer,
    race: Race,
    dispensers: Dispensers,
    #[serde(rename = "cranes")]
    more_machines: MoreMachinesRecord,
    #[serde(default)]
    exhibit: Exhibit,
    #[serde(default, skip_serializing_if = "JointPlayRecord::is_unused")]
    joints: JointPlayRecord,
    #[serde(default, skip_serializing_if = "Switchboard::is_unused")]
    switchboard: Switchboard,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    course: Option<Course>,
}

/// What the player is doing with joints.
#[derive(Default, Serialize, Deserialize)]
struct JointPlayRecord {
    seat: Option<Sitting>,
    mark: Option<JointMark>,
}

impl JointPlayRecord {
    fn is_unused(&self) -> bool {
        self.seat.is_none() && self.mark.is_none()
    }
}

impl ProgressRecord {
    pub(super) fn of(Game { sandbox, player }: &Game) -> Self {
        let &Sandbox {
            ticks,
            spawn,
            day,
            toy_clock,
            ref machines,
            ref dispensers,
            ref switchboard,
            ref exhibit,
            ref course,
            score,
            // These two have records of their own.
            world: _,
            toys: _,
            events: _,
            earlier_chunks: _,
        } = sandbox;
        let &PlayerState {
            ref body,
            ref hotbar,
            grip,
            seat,
            mark,
            machine,
            race,
            fair_race,
            scripted: ScriptedInput { held, tapped, held_before },
            ball_jump,
            wedge,
            double_tap,
            placing,
            removing,
            // The toys' record says which toy is the ball.
            ball: _,
            history: _,
            clipboard: _,
        } = player;
        let fair_play = FairPlayRecord {
            scores: machines.fair_scores_record(),
            race: Some(fair_race).filter(|&fair| fair != FairRace::all_of(race)),
        };
        let (machines, more_machines) = machines.to_records(machine);
        let play = PlayRecord {
            clock: toy_clock,
            grip,
            spring: ball_jump,
            wedge,
            race,
            dispensers: dispensers.clone(),
            more_machines,
            exhibit: exhibit.clone(),
            joints: JointPlayRecord { seat, mark },
            switchboard: switchboard.clone(),
            course: course.clone(),
        };
        Self {
            ticks,
            spawn,
            player: body.clone(),
            hotbar: hotbar.clone(),
            machines,
            score,
            day,
            play,
            held,
            tapped,
            held_before,
            double_tap,
            placing,
            removing,
            fair_play,
        }
    }

    /// The part that the state's hash covers. A rewound game has the hash that it had the first time.
    pub(super) fn hashed(self) -> Self {
        Self { fair_play: FairPlayRecord::default(), ..self }
    }

    pub(super) fn into_game(self, mut world: World, toys: Toys) -> Game {
        world.set_signals(self.play.switchboard.signals(), &[]);
        let (mut machines, machine) = Machines::from_records(self.machines, self.play.more_machines);
        if let Some(scores) = self.fair_play.scores {
            machines.restore_fair_scores(scores);
        }
        let player = PlayerState {
            body: self.player,
            hotbar: self.hotbar,
            grip: self.play.grip,
            seat: self.play.joints.seat,
            mark: self.play.joints.mark,
            ball: toys.avatars().first().copied(),
            machine,
            race: self.play.race,
            fair_race: self.fair_play.race.unwrap_or(FairRace::all_of(self.play.race)),
            history: History::default(),
            clipboard: None,
            scripted: ScriptedInput { held: self.held, tapped: self.tapped, held_before: self.held_before },
            ball_jump: self.play.spring,
            wedge: self.play.wedge,
            double_tap: self.double_tap,
            placing: self.placing,
            removing: self.removing,
        };
        let sandbox = Sandbox {
            ticks: self.ticks,
            world,
            spawn: self.spawn,
            day: self.day,
            toys,
            toy_clock: self.play.clock,
            machines,
            dispensers: self.play.dispensers,
            switchboard: self.play.switchboard,
            exhibit: self.play.exhibit,
            course: self.play.course,
            score: self.score,
            events: Vec::new(),
            earlier_chunks: None,
        };
        Game { sandbox, player }
    }
}
