//! All that belongs to one player, and all that a player does.
//!
//! Each action is a method of [`PlayerState`] that takes the [`Sandbox`] to act on. Nothing in the sandbox refers back
//! to a player, so any number of players could take turns on one.

mod ball;
mod course_run;
mod deck;
mod grip;
mod hands;
mod home;
mod hotbar;
mod joint_tool;
mod knife;
mod machine_use;
mod moving;
mod perch;
mod placing;
mod prop_work;
mod race;
mod scripted;
mod seat;
mod sight;
mod surface_point;
mod switching;
mod wedge;

pub(super) use ball::BallJump;
pub use ball::Form;
pub use grip::Grip;
pub(crate) use grip::LONGEST_REACH;
pub(crate) use grip::THROW_SPEED;
pub(super) use hands::Repeater;
pub use hotbar::{Hotbar, Item, Slot};
pub(super) use joint_tool::JointMark;
pub(crate) use joint_tool::JointPreview;
pub(crate) use prop_work::PropTarget;
pub(super) use race::FairRace;
pub use race::Race;
pub(super) use scripted::ScriptedInput;
pub(super) use seat::Sitting;
#[cfg(feature = "client")]
pub(crate) use seat::{FLIPPED, SEAT_REACH};
pub(crate) use sight::Aim;
pub(super) use sight::Sightline;
pub(super) use wedge::WedgeTimer;

use super::editing::History;
use super::machines::MachineSite;
use super::{Blueprint, Command, Sandbox};
use crate::player::{Action, Input, Player};
use crate::toys::{Merge, ToyId};

/// All that belongs to one player.
#[derive(Clone)]
pub(super) struct PlayerState {
    /// The box that walks. While the player is a ball, it goes where the ball does.
    pub body: Player,
    pub hotbar: Hotbar,
    /// The toy in hand.
    pub grip: Option<Grip>,
    pub seat: Option<Sitting>,
    /// The first point of the joint that the tool in hand is making.
    pub mark: Option<JointMark>,
    /// The toy that is the player's body, while they are a ball.
    pub ball: Option<ToyId>,
    /// The site of the machine in use. There is always a machine on it.
    pub machine: Option<MachineSite>,
    pub race: Race,
    pub fair_race: FairRace,
    pub history: History,
    pub clipboard: Option<Blueprint>,
    pub scripted: ScriptedInput,
    pub ball_jump: BallJump,
    pub wedge: WedgeTimer,
    /// The ticks left in which a second press of jump makes a double tap.
    pub double_tap: u32,
    pub placing: Repeater,
    pub removing: Repeater,
}

impl PlayerState {
    /// Makes a new player, who stands at the spawn point.
    pub fn at_spawn(sandbox: &Sandbox) -> Self {
        Self {
            body: Player::new(sandbox.spawn, &mut sandbox.world.reader()),
            hotbar: Hotbar::default(),
            grip: None,
            seat: None,
            mark: None,
            ball: None,
            machine: None,
            race: Race::default(),
            fair_race: FairRace::default(),
            history: History::default(),
            clipboard: None,
            scripted: ScriptedInput::default(),
            ball_jump: BallJump::default(),
            wedge: WedgeTimer::default(),
            double_tap: 0,
            placing: Repeater::default(),
            removing: Repeater::default(),
        }
    }

    /// Whether the player is a ball, in a seat or at a machine, and so can neither build by hand nor hold a toy.
    pub fn has_no_hands(&self) -> bool {
        self.machine.is_some() || self.seat.is_some() || self.form() == Form::Ball
    }

    /// Whether the player has hands, and holds no toy in them.
    pub fn has_free_hands(&self) -> bool {
        !self.has_no_hands() && self.grip.is_none()
    }

    /// Takes up the look in a tick's input, which is checked like the command of that name.
    pub fn turn_head(&mut self, input: &Input, sandbox: &mut Sandbox) {
        if let Some(look) = input.look {
            self.attempt(Command::Look(look), sandbox);
        }
    }

    /// Does all that a tick's input asks for, except moving. Returns the input that is left to move by.
    pub fn act(&mut self, controls: &Input, sandbox: &mut Sandbox) -> Input {
        let input = self.scripted.add_to(controls);
        self.leave_distant_machine(sandbox);
        self.forget_stale_mark(sandbox);
        if self.seat.is_some() {
            if input.pressed.contains(Action::Place) {
                self.work_switch(sandbox);
            }
            self.take_controls(&input, sandbox);
            return Input::default();
        }
        if self.machine.is_some() {
            self.work_machine(&input, sandbox);
            return Input::default();
        }
        if self.form() == Form::Walker {
            // A script's taps of jump never start a flight.
            self.fly_on_double_tap(controls);
            self.use_hands(&input, sandbox);
        }
        input
    }

    /// Keeps the undo history and the toy in hand pointing at what their fruits have merged into.
    pub fn follow_merges(&mut self, merges: &[Merge], sandbox: &mut Sandbox) {
        self.history.follow(merges);
        for merge in merges {
            self.keep_hold(merge, sandbox);
        }
    }

    /// Brings the player up to date after a command, which may have worked a switch, removed the toy in hand, or moved
    /// the ball or the seat.
    pub fn catch_up(&mut self, sandbox: &mut Sandbox) {
        self.follow_switches(sandbox);
        self.follow_seat(sandbox);
        self.forget_stale_mark(sandbox);
        self.grip.take_if(|grip| !sandbox.toys.is_in_hand(grip.toy));
        self.follow_ball(self.body.on_ground(), sandbox);
    }
}
