//! What the player has to do with switches: working levers and buttons, weighing on plates, and getting out of the way
//! of the doors that they swing.

use super::{Aim, Form, Item, PlayerState, PropTarget};
use crate::game::sandbox::SwitchSpot;
use crate::game::{CommandError, Event, Sandbox};
use crate::world::{Block, Cell, RayHit, World};

/// What a click on a block that has a channel does.
enum WiredClick {
    /// It throws a lever, which then is this block.
    Throw(Cell),
    Press(Cell),
    Refuse(CommandError),
}

impl WiredClick {
    /// A click on the floor or the wall right behind a lever or a button works it too, since nothing could go there.
    fn at(hit: RayHit, blocks: &World) -> Option<Self> {
        if hit.block.shape().opens() {
            return Some(Self::Refuse(CommandError::WorkedByChannel(hit.block.channel()?)));
        }
        let in_front = hit.pos.offset(hit.normal);
        let (pos, block) =
            if hit.block.is_switch() { (hit.pos, hit.block) } else { (in_front, blocks.block(in_front)) };
        match block.kind() {
            Block::LEVER => Some(Self::Throw((pos, block.with_thrown(!block.is_thrown())))),
            Block::BUTTON => Some(Self::Press((pos, block))),
            _ => None,
        }
    }
}

impl PlayerState {
    /// What a click would do, with the prop that it would be on. The wand, and a hand that holds a toy, work no switch.
    /// A rider's wand is put away.
    fn wired_click(&self, sandbox: &Sandbox) -> Option<(WiredClick, Option<PropTarget>)> {
        let is_free = |&held: &Item| self.seat.is_some() || (held != Item::Wand && self.grip.is_none());
        let held = Some(self.hotbar.held()).filter(is_free)?;
        match self.sightline().aim(held, sandbox)? {
            Aim::Block(hit) => Some((WiredClick::at(hit, &sandbox.world)?, None)),
            Aim::Toy(..) => {
                let target = self.prop_target(sandbox)?;
                Some((WiredClick::at(target.hit, &target.grid)?, Some(target)))
            }
        }
    }

    /// The lever or the button that a click would work.
    pub(in crate::game) fn switch_in_view(&self, sandbox: &Sandbox) -> Option<Block> {
        match self.wired_click(sandbox).filter(|_| self.seat.is_some() || !self.has_no_hands())? {
            (WiredClick::Throw((_, thrown)), _) => Some(thrown.with_thrown(!thrown.is_thrown())),
            (WiredClick::Press((_, button)), _) => Some(button),
            (WiredClick::Refuse(_), _) => None,
        }
    }

    /// Works the lever or the button in view, in the world or on a prop, and says whether that used up the click. So
    /// does a door that follows a channel, which no hand can swing.
    pub(super) fn work_switch(&mut self, sandbox: &mut Sandbox) -> bool {
        let Some(click) = self.wired_click(sandbox) else { return false };
        match click {
            (WiredClick::Refuse(reason), _) => sandbox.events.push(Event::Refused(reason)),
            (WiredClick::Press((cell, button)), target) => {
                sandbox.press_button(SwitchSpot { prop: target.map(|target| target.toy), cell }, button)
            }
            (WiredClick::Throw(lever), Some(target)) => {
                self.rebuild(&target, &[lever], |pos| Event::Switched(pos, lever.1.is_thrown()), sandbox)
            }
            (WiredClick::Throw(lever), None) => {
                self.set_cells(&[lever], sandbox);
                sandbox.events.push(Event::Switched(lever.0, lever.1.is_thrown()));
            }
        }
        true
    }

    /// Counts a tick for the switches, and lets the player and the toys press plates.
    pub(in crate::game) fn tick_switches(&mut self, sandbox: &mut Sandbox) {
        sandbox.feel_plates((self.form() == Form::Walker).then(|| self.body.bounds()));
        self.follow_switches(sandbox);
    }

    /// Brings the channels up to date, and moves the player out of any door that this swings into them.
    pub(in crate::game) fn follow_switches(&mut self, sandbox: &mut Sandbox) {
        let swung = sandbox.update_signals(self.body.position());
        let is_near = swung.iter().any(|doors| doors.bounds().grown(1.0).overlaps(self.body.bounds()));
        if is_near && self.form() == Form::Walker {
            self.body.settle(&mut sandbox.world.reader());
        }
    }
}
