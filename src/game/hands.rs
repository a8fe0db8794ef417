//! What the player does by hand: placing, removing and tossing.

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use super::grip::{LONGEST_REACH, THROW_SPEED};
use super::{BoxLayout, Command, CommandError, Crane, Event, Facing, Game, Item};
use crate::math::{BlockBox, BlockPos, ticks};
use crate::player::{Action, Actions, Input};
use crate::toys::{Toy, ToyView};
use crate::world::{Block, Finish, RayHit, WORLD};

/// How far the player reaches, m.
const REACH: f64 = 6.0;
/// Held actions repeat after this many ticks.
const PLACE_REPEAT: u32 = ticks(0.2);
const REMOVE_REPEAT: u32 = ticks(0.25);
/// A tossed toy leaves at this speed along the line of sight, and this speed upwards, m/s.
const TOSS_SPEED: f64 = 6.0;
const TOSS_LOFT: f64 = 1.0;
/// It starts this far clear of the player's box, m.
const TOSS_CLEARANCE: f64 = 0.1;

/// Makes an action happen when it is pressed, and again and again while it is held.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Repeater {
    ticks_left: u32,
}

impl Repeater {
    fn is_due(&mut self, action: Action, input: &Input) -> bool {
        let waits = input.held.contains(action) && !input.pressed.contains(action);
        self.ticks_left = if waits { self.ticks_left.saturating_sub(1) } else { 0 };
        input.is_down(action) && self.ticks_left == 0
    }
}

impl Game {
    /// The block that the player is looking at, if it is within reach. It is water only if they hold some, or if
    /// nothing behind that is within reach.
    pub fn target(&self) -> Option<RayHit> {
        self.target_from(self.player.eye())
    }

    pub(crate) fn target_from(&self, eye: DVec3) -> Option<RayHit> {
        let direction = self.player.look().direction();
        let first = self.world.cast_ray(eye, direction, REACH);
        let behind = || {
            self.world
                .reader()
                .cast_ray(eye, direction, REACH, |block| !matches!(block, Block::AIR | Block::WATER))
        };
        if self.hotbar.held() == Item::Block(Block::WATER) { first } else { behind().or(first) }
    }

    /// The toy that the player is looking at, if no block hides it.
    pub fn toy_in_view(&self) -> Option<ToyView<'_>> {
        self.sight_toy().map(|(toy, _)| toy)
    }

    /// The same, with its distance.
    pub(super) fn sight_toy(&self) -> Option<(ToyView<'_>, f64)> {
        let (eye, direction) = (self.player.eye(), self.player.look().direction());
        let sight = self
            .world
            .reader()
            .cast_ray(eye, direction, LONGEST_REACH, Block::is_solid)
            .map_or(LONGEST_REACH, |hit| hit.distance);
        let met = self.toys().filter_map(|toy| {
            Some((toy, toy.distance_along(eye, direction).filter(|&distance| distance < sight)?))
        });
        met.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.id().cmp(&b.0.id())))
    }

    pub(super) fn pick(&mut self) {
        let toy = self.toy_in_view().map(|toy| Item::Toy(toy.toy()));
        let block = self.target().map(|hit| hit.block.in_hand()).filter(|&block| block != Block::DAMAGED);
        if let Some(item) = toy.or(block.map(Item::Block)) {
            self.hotbar.take_up(item);
        }
    }

    /// An attempt that comes to nothing is made again in the next tick. That is what lets a player hold
    /// place and jump, to build a pillar under themselves.
    pub(super) fn use_hands(&mut self, input: &Input) {
        if self.handle_toy(input) {
            return;
        }
        let (clicked, sneaking) = (input.pressed.contains(Action::Place), input.is_down(Action::Sneak));
        if self.removing.is_due(Action::Remove, input)
            && let Some(hit) = self.target()
        {
            // The same button drops a fruit or the claw, so one click too many must not wreck the machine.
            if self.is_machine(hit.pos) && !sneaking {
                self.events.push(Event::Refused(CommandError::PartOfMachine));
            } else {
                self.remove(hit);
            }
            self.removing.ticks_left = REMOVE_REPEAT;
        }
        if clicked && !sneaking && self.target().is_some_and(|hit| self.is_machine(hit.pos)) {
            self.attempt(Command::Use);
        } else if self.placing.is_due(Action::Place, input) {
            match self.hotbar.held() {
                Item::Block(block) => {
                    let Some((pos, block)) = self.place_for(block) else { return };
                    self.fill(pos.into(), block);
                    self.events.push(Event::Placed(pos, block));
                }
                Item::Toy(toy) => self.toss(toy),
                machine if clicked => self.place_machine(machine),
                _ => {}
            }
            self.placing.ticks_left = PLACE_REPEAT;
        }
    }

    /// With a toy in hand, or the hand itself, the buttons are for toys. Says whether they were.
    fn handle_toy(&mut self, input: &Input) -> bool {
        let commands = match (self.grip(), self.hotbar.held()) {
            (Some(_), _) => [Command::LetGo, Command::Throw(THROW_SPEED)],
            (None, Item::Hand) if input.pressed != Actions::default() && self.sight_toy().is_some() => {
                [Command::Grab(None), Command::Delete(None)]
            }
            _ => return false,
        };
        // A button that is still down afterwards does nothing more.
        (self.placing.ticks_left, self.removing.ticks_left) = (u32::MAX, u32::MAX);
        if let Some((_, command)) = [Action::Place, Action::Remove]
            .into_iter()
            .zip(commands)
            .find(|&(action, _)| input.pressed.contains(action))
        {
            self.attempt(command);
        }
        true
    }

    /// A plant goes with the block that it stands on, and digging under water leaves no bubble.
    fn remove(&mut self, RayHit { pos, block, .. }: RayHit) {
        let above = pos.offset(IVec3::Y);
        match self.world.block(above) {
            Block::WATER if block != Block::WATER => self.fill(pos.into(), Block::WATER),
            plant if plant.finish() == Finish::Plant => self.fill(BlockBox::new(pos, above), Block::AIR),
            _ => self.fill(pos.into(), Block::AIR),
        }
        self.events.push(Event::Broke(pos, block));
    }

    /// Where a block would go, if anywhere, and how it would be turned: a ramp rises away from the player, a conveyor
    /// runs away from them, and a fan blows out from what it is put on.
    fn place_for(&self, block: Block) -> Option<(BlockPos, Block)> {
        let hit = self.target()?;
        let towards_player = Facing::against(self.player.look()).step();
        let block = block.faced(match block.kind() {
            Block::FAN => {
                if hit.block.is_solid() {
                    hit.normal
                } else {
                    IVec3::Y
                }
            }
            Block::CONVEYOR => -towards_player,
            _ => towards_player,
        });
        let pos = if hit.block == block { hit.pos.offset(hit.normal) } else { room_at(hit) };
        let lacks_soil =
            block.finish() == Finish::Plant && !self.world.block(pos.offset(IVec3::NEG_Y)).is_solid();
        // A slope can be seen under a ceiling, where there is no room over it.
        if lacks_soil || self.world.block(pos).is_solid() {
            return None;
        }
        let is_taken =
            || self.player.bounds().overlaps(pos.bounds()) || self.toys.physics.overlaps(pos.bounds());
        (WORLD.contains(pos) && !(block.is_solid() && is_taken())).then_some((pos, block))
    }

    /// By hand, a machine is built only where it replaces nothing.
    fn place_machine(&mut self, machine: Item) {
        let (Some(front), facing) = (self.target().map(room_at), Facing::against(self.player.look())) else {
            return;
        };
        let (command, blocks, no_room) = match machine {
            Item::FruitBox(kind) => {
                let layout = BoxLayout::fronted_at(kind, front, facing);
                (Command::BuildFruitBox(layout), layout.blocks(), CommandError::NoRoom(kind))
            }
            Item::Crane => {
                let stand = Crane::fronted_at(front, facing);
                (Command::BuildCrane(stand), Crane::blocks_at(stand), CommandError::NoRoomForCrane)
            }
            _ => return,
        };
        if self.world.reader().any_solid(blocks) || self.player.bounds().overlaps(blocks.bounds()) {
            self.events.push(Event::Refused(no_room));
        } else {
            self.attempt(command);
        }
    }

    fn toss(&mut self, toy: Toy) {
        let (eye, look) = (self.player.eye(), self.player.look());
        let direction = look.direction();
        let clear = self.player.bounds().grown(f64::from(toy.radius()) + TOSS_CLEARANCE);
        let ahead = DVec3::select(direction.cmpgt(DVec3::ZERO), clear.max, clear.min);
        let distance = ((ahead - eye) / direction).abs().min_element();
        // It must not start on the far side of a wall.
        let wall = self.world.reader().cast_ray(eye, direction, distance, Block::is_solid);
        let start = eye + direction * wall.map_or(distance, |wall| (wall.distance - TOSS_CLEARANCE).max(0.0));

        let velocity = self.player.velocity() + direction * TOSS_SPEED + DVec3::Y * TOSS_LOFT;
        let spawned = self.spawn(toy, start, velocity.as_vec3(), look.heading());
        self.events.push(spawned.map_or_else(Event::Refused, |()| Event::Tossed));
    }
}

/// The cell in front of a solid block. A plant or water gives up its own.
fn room_at(hit: RayHit) -> BlockPos {
    if hit.block.is_solid() { hit.pos.offset(hit.normal) } else { hit.pos }
}
