//! What the player does with the two buttons: placing, removing, opening, poking and tossing.

use glam::{DVec3, IVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::knife::Stroke;
use super::placing::{Cells, Click, room_at};
use super::{Aim, Item, PlayerState, THROW_SPEED};
use crate::game::machines::{Facing, MachineKind, MachineSite};
use crate::game::{Command, CommandError, Event, Sandbox};
use crate::math::{BlockPos, squared, ticks, unit};
use crate::player::{Action, Actions, Input};
use crate::toys::{ReadyProp, Toy, ToyId, ToyView};
use crate::world::{Block, Hull, RayHit, WORLD};

/// Placing repeats after this many ticks while its button is held.
const PLACE_REPEAT: u32 = ticks(0.2);
/// Removing repeats after this many ticks while its button is held.
const REMOVE_REPEAT: u32 = ticks(0.25);
/// A tossed toy leaves at this speed along the line of sight, in m/s.
const TOSS_SPEED: f64 = 6.0;
/// It also gets this upward speed, in m/s.
const TOSS_LOFT: f64 = 1.0;
/// It starts this far clear of the player's box, in metres.
const TOSS_CLEARANCE: f64 = 0.1;
/// A poke sends a toy off at this speed, in m/s.
const POKE_SPEED: f32 = 3.0;
/// A toy whose radius is over this, in metres, is sent off more slowly.
const POKE_RADIUS: f32 = 0.6;
/// A poked toy also hops by this share of the speed, so that a poke from above is not lost in the floor.
const POKE_LOFT: f32 = 0.5;
/// A prop gets only this share of the speed, and turns about its centre instead.
const POKE_OF_A_PROP: f32 = 0.5;
/// A poke drives the skin of a soft body in at this speed, in m/s.
const DENT_SPEED: f32 = 7.0;
/// The dent's radius is this share of the body's.
const DENT_WIDTH: f32 = 0.8;
/// In a soft prop, it is this many cells.
const DENT_CELLS: f32 = 1.6;

/// Makes an action happen when its button is pressed, and again and again while it is held.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::game) struct Repeater {
    ticks_left: u32,
}

impl Repeater {
    /// Counts a tick, and returns whether the action happens in it.
    fn is_due(&mut self, action: Action, input: &Input) -> bool {
        let is_waiting = input.held.contains(action) && !input.pressed.contains(action);
        self.ticks_left = if is_waiting { self.ticks_left.saturating_sub(1) } else { 0 };
        input.is_down(action) && self.ticks_left == 0
    }

    fn repeat_after(&mut self, ticks: u32) {
        self.ticks_left = ticks;
    }

    /// Keeps the action from happening again until its button is pressed afresh.
    pub(super) fn wait_for_press(&mut self) {
        self.ticks_left = u32::MAX;
    }
}

impl PlayerState {
    /// Takes up the kind of joint in view, or of toy in hand or in view, or else the block in view. The blocks of a prop are copied.
    pub(in crate::game) fn pick(&mut self, sandbox: &Sandbox) {
        if let Some(joint) = self.joint_in_view(sandbox).filter(|_| self.grip.is_none()) {
            return self.hotbar.take_up(Item::Joint(joint.settings()));
        }
        let toy = self.toy_at_hand(sandbox);
        if let Some(model) = toy.filter(ToyView::is_built).and_then(|toy| toy.model()) {
            self.clipboard = Some(model.blocks.clone().into());
        }
        let toy = toy.map(|toy| Item::Toy(toy.toy()));
        let block =
            self.target(sandbox).map(|hit| hit.block.in_hand()).filter(|&block| block != Block::DAMAGED);
        if let Some(item) = toy.or(block.map(Item::Block)) {
            self.hotbar.take_up(item);
        }
    }

    /// Does what the buttons that place and remove ask for in this tick.
    pub(super) fn use_hands(&mut self, input: &Input, sandbox: &mut Sandbox) {
        // Sneaking lets the player build against a door or a switch.
        let opens = input.pressed.contains(Action::Place)
            && !input.is_down(Action::Sneak)
            && self.hotbar.held() != Item::Wand;
        if opens && self.work_switch(sandbox) {
            return self.placing.wait_for_press();
        }
        if self.grip.is_none() && (self.sit_on_click(input, sandbox) || self.use_joint_tool(input, sandbox)) {
            self.placing.wait_for_press();
            return self.removing.wait_for_press();
        }
        if let Some(commands) = self.commands_for_toy(input, sandbox) {
            return self.handle_toy(commands, input, sandbox);
        }
        if self.hotbar.held() == Item::Knife && self.sightline().toy(sandbox).is_some() {
            return self.use_knife(input, sandbox);
        }
        if self.removing.is_due(Action::Remove, input) {
            self.strike(input, sandbox);
        }
        if opens && self.prop_target(sandbox).is_some_and(|target| self.swing_on_prop(&target, sandbox)) {
            self.placing.wait_for_press();
        } else if self.clicks_on_machine(input, sandbox) {
            self.attempt(Command::Use, sandbox);
        } else if opens && let Some(cells) = self.door_to_swing(sandbox) {
            if self.would_trap(&cells, sandbox) {
                sandbox.events.push(Event::Refused(CommandError::NoRoomToSwing));
            } else {
                self.set_cells(&cells, sandbox);
                sandbox.events.push(Event::Swung(cells[0].0, cells[0].1));
            }
            self.placing.wait_for_press();
        } else if self.placing.is_due(Action::Place, input) {
            self.use_item(input, sandbox);
        }
    }

    /// The commands of the buttons that place and remove, if the player holds a toy or points the hand at one.
    fn commands_for_toy(&self, input: &Input, sandbox: &Sandbox) -> Option<[Command; 2]> {
        let reaches_for_toy = || {
            input.pressed != Actions::default()
                && (self.sightline().toy(sandbox).is_some() || self.joint_in_view(sandbox).is_some())
        };
        match (self.grip, self.hotbar.held()) {
            (Some(_), _) => Some([Command::LetGo, Command::Throw(THROW_SPEED)]),
            (None, Item::Hand) if reaches_for_toy() => Some([Command::Grab(None), Command::Delete(None)]),
            _ => None,
        }
    }

    fn handle_toy(&mut self, [on_place, on_remove]: [Command; 2], input: &Input, sandbox: &mut Sandbox) {
        // A button that is still down afterwards does nothing more.
        self.placing.wait_for_press();
        self.removing.wait_for_press();
        if input.pressed.contains(Action::Place) {
            self.attempt(on_place, sandbox);
        } else if input.pressed.contains(Action::Remove) {
            self.attempt(on_remove, sandbox);
        }
    }

    fn use_knife(&mut self, input: &Input, sandbox: &mut Sandbox) {
        self.placing.wait_for_press();
        self.removing.wait_for_press();
        let strokes = [(Action::Remove, Stroke::Across), (Action::Place, Stroke::Upright)];
        if let Some((_, stroke)) = strokes.into_iter().find(|&(action, _)| input.pressed.contains(action)) {
            let outcome = self.swing_knife(stroke, sandbox);
            sandbox.report(outcome);
        }
    }

    /// Whether the player presses place on a machine. Sneaking lets them build against it instead.
    fn clicks_on_machine(&self, input: &Input, sandbox: &Sandbox) -> bool {
        input.pressed.contains(Action::Place)
            && !input.is_down(Action::Sneak)
            && self.target(sandbox).is_some_and(|hit| sandbox.machines.occupy(hit.pos.into()))
    }

    /// The door, trapdoor or gate in view, as it would be once swung.
    fn door_to_swing(&self, sandbox: &Sandbox) -> Option<Cells> {
        match self.sightline().aim(self.hotbar.held(), sandbox)? {
            Aim::Block(hit) => self.click(hit, sandbox).swing(),
            Aim::Toy(..) => None,
        }
    }

    /// Whether new blocks would leave the player or a toy no way out but through a wall.
    fn would_trap(&self, cells: &Cells, sandbox: &Sandbox) -> bool {
        let patch = sandbox.world.patch_setting(cells.iter().copied());
        let after = sandbox.world.after(&patch);

        let body = self.body.bounds();
        after.reader().open_way_out(body, Hull::Walker, body, |part| part.overlaps(body)).is_none()
            || patch
                .extent()
                .is_some_and(|region| sandbox.toys.physics.would_trap([&sandbox.world, &after], region))
    }

    /// Places, tosses or builds the item in hand.
    fn use_item(&mut self, input: &Input, sandbox: &mut Sandbox) {
        match self.hotbar.held() {
            Item::Block(block) if let Some(target) = self.prop_target(sandbox) => {
                self.place_on_prop(block, &target, sandbox)
            }
            Item::Block(block) => {
                // A block with nowhere to go is tried again in the next tick, with no wait. That lets a player hold
                // place and jump, to build a pillar under themselves.
                let Some(cells) = self.place_for(block, sandbox) else { return };
                self.set_cells(&cells, sandbox);
                sandbox.events.push(Event::Placed(cells[0].0, cells[0].1));
                if block.shape().opens() {
                    // A slow click must not put a second door in front of the first.
                    return self.placing.wait_for_press();
                }
            }
            Item::Toy(Toy::Prop(prop)) if prop.ready().is_some_and(ReadyProp::stands) => {
                return self.stand_up(prop, input.pressed.contains(Action::Place), sandbox);
            }
            Item::Wand => {
                let outcome = self.wave_wand(sandbox);
                sandbox.report(outcome);
                return self.placing.wait_for_press();
            }
            Item::Toy(toy) => self.toss(toy, sandbox),
            item => {
                if let Some(kind) = item.machine().filter(|_| input.pressed.contains(Action::Place)) {
                    self.place_machine(kind, sandbox);
                }
            }
        }
        self.placing.repeat_after(PLACE_REPEAT);
    }

    /// Removes the block in view, or pokes the toy. With a block in hand, the blocks of a prop are removed too.
    fn strike(&mut self, input: &Input, sandbox: &mut Sandbox) {
        match self.sightline().aim(self.hotbar.held(), sandbox) {
            Some(Aim::Block(hit)) => {
                // The same button takes a turn at a machine, so one click too many must not wreck the machine.
                if sandbox.machines.occupy(hit.pos.into()) && !input.is_down(Action::Sneak) {
                    sandbox.events.push(Event::Refused(CommandError::PartOfMachine));
                } else {
                    self.dig(hit, sandbox);
                }
                self.removing.repeat_after(REMOVE_REPEAT);
            }
            Some(Aim::Toy(..))
                if let (Item::Block(_), Some(target)) = (self.hotbar.held(), self.prop_target(sandbox)) =>
            {
                self.dig_prop(&target, sandbox);
                self.removing.repeat_after(REMOVE_REPEAT);
            }
            Some(Aim::Toy(toy, at)) if input.pressed.contains(Action::Remove) => {
                self.poke(toy, at, sandbox);
                // A slow click must not dig where the toy was.
                self.removing.wait_for_press();
            }
            // Digging with the button held waits until the toy is out of the way.
            _ => {}
        }
    }

    /// Removes a block, or both halves of a door, with whatever is attached to it. Unless water flows, what is under
    /// water is replaced with water, so that digging leaves no bubble.
    fn dig(&mut self, RayHit { pos, block, .. }: RayHit, sandbox: &mut Sandbox) {
        let world = &sandbox.world;
        let own: Vec<BlockPos> = world.whole_block(pos).iter().map(|&(pos, _)| pos).collect();
        let is_under_water =
            |pos: &BlockPos| !world.is_flowing() && world.block(pos.offset(IVec3::Y)) == Block::WATER;
        let filler = |floods: bool| if floods { Block::WATER } else { Block::AIR };

        let floods = block != Block::WATER && own.iter().any(is_under_water);
        let attached = own.iter().filter(|_| block.is_solid()).flat_map(|&pos| world.attached_to(pos));
        let cells: Vec<(BlockPos, Block)> = (own.iter().map(|&pos| (pos, filler(floods))))
            .chain(attached.map(|pos| (pos, filler(is_under_water(&pos)))))
            .collect();
        self.set_cells(&cells, sandbox);
        sandbox.events.push(Event::Broke(pos, block));
    }

    /// Knocks a toy away, and dents it if it is soft. The toy and the dent are each brought up to a speed rather than
    /// given one, so many pokes in paused time do no more than one.
    fn poke(&self, id: ToyId, at: DVec3, sandbox: &mut Sandbox) {
        let Some(toy) = sandbox.toys.get(id) else { return };
        let inwards = self.body.look().direction().as_vec3a();
        let (radius, velocity) = (toy.rest_radius(), Vec3A::from(toy.velocity()));

        let wanted = inwards.with_y(inwards.y.max(POKE_LOFT)) * POKE_SPEED * (POKE_RADIUS / radius).min(1.0);
        let way = unit(wanted);
        let knock = way * (wanted.length() - velocity.dot(way)).max(0.0);

        let spot = (at - toy.position()).as_vec3a();
        let width =
            toy.lattice().map_or(DENT_WIDTH * radius, |lattice| DENT_CELLS * 2.0 * lattice.shape.cell_radius);
        let share = |point: Vec3A| (1.0 - point.distance_squared(spot) / squared(width)).max(0.0);
        let dent = toy.point_masses().map_or(Vec3A::ZERO, |(points, velocities)| {
            let patch = points.iter().zip(velocities).filter(|(point, _)| share(**point) > 0.0);
            let fastest = patch.map(|(_, &own)| (own - velocity).dot(inwards)).fold(0.0, f32::max);
            inwards * (DENT_SPEED - fastest).max(0.0)
        });

        // A prop is hit where it is poked, so that one that stands falls over.
        let tumble =
            toy.model().filter(|_| toy.lattice().is_none()).map(|_| spot.cross(knock) / squared(radius));
        match tumble {
            Some(tumble) => sandbox.toys.kick(id, |point| knock * POKE_OF_A_PROP + tumble.cross(point)),
            None => sandbox.toys.kick(id, |point| knock + dent * share(point)),
        }
        sandbox.exhibit.claim(id);
        sandbox.events.push(Event::Poked(id));
    }

    fn click<'s>(&self, hit: RayHit, sandbox: &'s Sandbox) -> Click<'s> {
        let ahead = -Facing::against(self.body.look()).step();
        Click { world: &sandbox.world, hit, point: self.sightline().at(hit.distance), ahead }
    }

    /// What placing a block would change. It is none if the block has nowhere to go, or if any part of it would overlap
    /// the player or a toy.
    fn place_for(&self, block: Block, sandbox: &Sandbox) -> Option<Cells> {
        let cells = self.click(self.target(sandbox)?, sandbox).place(block)?;
        let fits = |&(pos, block): &(BlockPos, Block)| {
            let boxes = |hull| {
                let parts = block.parts(hull, |way| sandbox.world.block(pos.offset(way)));
                parts.into_iter().map(move |part| part.bounds_in(pos))
            };
            WORLD.contains(pos)
                && !boxes(Hull::Walker).any(|part| self.body.bounds().overlaps(part))
                && !boxes(Hull::Toy).any(|part| sandbox.toys.physics.overlaps(part))
        };
        cells.iter().all(fits).then_some(cells)
    }

    /// Builds a machine that faces the player. Unlike the command, the hand builds only where it replaces nothing.
    fn place_machine(&mut self, kind: MachineKind, sandbox: &mut Sandbox) {
        let Some(hit) = self.target(sandbox) else { return };
        let site = MachineSite::fronted_at(kind, room_at(hit), Facing::against(self.body.look()));
        let blocks = site.blocks();
        if sandbox.world.reader().any_solid(blocks) || self.body.bounds().overlaps(blocks.bounds()) {
            sandbox.events.push(Event::Refused(kind.no_room()));
        } else {
            self.attempt(kind.build_command(site.stand), sandbox);
        }
    }

    fn toss(&mut self, toy: Toy, sandbox: &mut Sandbox) {
        let sight = self.sightline();
        let radius = self.mould(toy).map_or(0.0, |mould| mould.radius());
        let clear = self.body.bounds().grown(f64::from(radius) + TOSS_CLEARANCE);
        let corner_ahead = DVec3::select(sight.direction.cmpgt(DVec3::ZERO), clear.max, clear.min);
        let distance = ((corner_ahead - sight.eye) / sight.direction).abs().min_element();
        // The toy must not start on the far side of a wall.
        let wall = sight.distance_to_wall(distance, &sandbox.world);
        let start = sight.at(wall.map_or(distance, |wall| (wall - TOSS_CLEARANCE).max(0.0)));

        let velocity = self.body.velocity() + sight.direction * TOSS_SPEED + DVec3::Y * TOSS_LOFT;
        let spawned = self.spawn(toy, start, velocity.as_vec3(), self.body.look().heading(), sandbox);
        sandbox.events.push(spawned.map_or_else(Event::Refused, |()| Event::Tossed));
    }
}
