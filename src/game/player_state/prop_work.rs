//! What the hands do with props: the wand, building on a prop where it lies, and setting up dominoes.

use glam::{DVec3, Quat, Vec3};

use super::placing::Click;
use super::sight::BLOCK_REACH;
use super::{Item, LONGEST_REACH, PlayerState};
use crate::game::editing::UndoStep;
use crate::game::{CommandError, Event, Sandbox};
use crate::math::{Aabb, BlockPos, Look};
use crate::toys::{Mould, Prop, PropFrame, PropModel, Toy, ToyId};
use crate::world::{Block, Cell, Hull, RayHit, World};

/// The dominoes of a row are this share of their height apart.
const DOMINO_SPACING: f64 = 0.55;
/// A row goes on from a domino that is within this many spacings of the place in view.
const ROW_REACH: f64 = 8.0;

/// A block of a prop that the player is looking at.
pub(crate) struct PropTarget {
    pub toy: ToyId,
    pub frame: PropFrame,
    /// It is measured in the prop's cells.
    pub hit: RayHit,
    /// The prop's blocks.
    pub grid: World,
}

impl PlayerState {
    /// What a toy would be made of, if the player added it now.
    pub(in crate::game) fn mould(&self, toy: Toy) -> Result<Mould, CommandError> {
        let Some(prop) = toy.as_prop().filter(|prop| prop.ready().is_none()) else { return Ok(toy.into()) };
        let copied = self.clipboard.as_ref().ok_or(CommandError::NothingCopied)?;
        Ok(Mould::of_prop(prop, PropModel::copied(&copied.model, prop.scale())?))
    }

    /// The block that the wand points at, unless a toy is in front of it.
    pub(in crate::game) fn wand_target(&self, sandbox: &Sandbox) -> Option<BlockPos> {
        let sight = self.sightline();
        let is_free = self.hotbar.held() == Item::Wand && self.has_free_hands();
        let is_dry = |block: Block| !block.gives_way();
        let hit = is_free.then(|| {
            sandbox.world.reader().cast_ray_at(Hull::Aim, sight.eye, sight.direction, LONGEST_REACH, is_dry)
        })??;
        sight.toy(sandbox).is_none().then_some(hit.pos)
    }

    /// Loosens the build or the tree in view, or settles the prop in view with the rest of its contraption.
    pub(super) fn wave_wand(&mut self, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let Some(pos) = self.wand_target(sandbox) else {
            let Some((toy, distance)) = self.sightline().toy(sandbox) else { return Ok(()) };
            let material = toy.model().map_or(Block::AIR, |model| model.material);
            self.settle_contraption(toy.id(), sandbox)?;
            sandbox.events.push(Event::Wanded(self.sightline().at(distance), material));
            return Ok(());
        };
        self.loosen_build(pos, 0.0, sandbox)
    }

    /// The block of a prop that is in view and within reach, if the prop can be built on.
    pub(in crate::game) fn prop_target(&self, sandbox: &Sandbox) -> Option<PropTarget> {
        let sight = self.sightline();
        let (toy, _) =
            sight.toy(sandbox).filter(|(toy, distance)| toy.is_built() && *distance <= BLOCK_REACH)?;
        let hit = toy.block_along(sight.eye, sight.direction)?;
        Some(PropTarget {
            toy: toy.id(),
            frame: toy.frame_at(hit.pos)?,
            hit,
            grid: toy.model()?.blocks.staged(),
        })
    }

    fn click_on<'t>(&self, target: &'t PropTarget) -> Click<'t> {
        let forward = (target.frame.turn().inverse() * self.body.look().forward()).with_y(0.0);
        let axis = if forward.x.abs() > forward.z.abs() { DVec3::X } else { DVec3::Z };
        let ahead = (axis * forward.dot(axis).signum()).as_ivec3();
        Click { world: &target.grid, hit: target.hit, point: target.hit.point, ahead }
    }

    /// Opens or closes a door of a prop, and says whether the target is one.
    pub(super) fn swing_on_prop(&mut self, target: &PropTarget, sandbox: &mut Sandbox) -> bool {
        let Some(cells) = self.click_on(target).swing() else { return false };
        self.rebuild(target, &cells, |pos| Event::Swung(pos, cells[0].1), sandbox);
        true
    }

    /// Places a block on a prop, unless it would be in the player or in the land.
    pub(super) fn place_on_prop(&mut self, block: Block, target: &PropTarget, sandbox: &mut Sandbox) {
        let is_clear = |&(pos, block): &Cell| {
            let space = Aabb::around(target.frame.centre_of(pos), 0.45 * target.frame.scale);
            let is_in_land = sandbox.world.reader().overlaps(space, Hull::Toy);
            block != Block::WATER && !(block.is_solid() && (self.body.bounds().overlaps(space) || is_in_land))
        };
        if let Some(cells) = self.click_on(target).place(block).filter(|cells| cells.iter().all(is_clear)) {
            self.rebuild(target, &cells, |pos| Event::Placed(pos, block), sandbox);
        }
    }

    /// Removes a block of a prop, with whatever is attached to it.
    pub(super) fn dig_prop(&mut self, target: &PropTarget, sandbox: &mut Sandbox) {
        let own = target.grid.whole_block(target.hit.pos).into_iter().map(|(pos, _)| pos);
        let cells: Vec<Cell> = own
            .flat_map(|pos| target.grid.attached_to(pos).chain([pos]))
            .map(|pos| (pos, Block::AIR))
            .collect();
        let place = target.frame.centre_of(target.hit.pos);
        self.rebuild(
            target,
            &cells,
            |_| Event::Chipped(place, target.hit.block, target.frame.scale as f32),
            sandbox,
        );
    }

    /// Changes some cells of a prop, as one undo step. `news` is given the cell of the world where that happens.
    pub(super) fn rebuild(
        &mut self,
        target: &PropTarget,
        changes: &[Cell],
        news: impl Fn(BlockPos) -> Event,
        sandbox: &mut Sandbox,
    ) {
        let old = sandbox
            .toys
            .get(target.toy)
            .and_then(|toy| toy.model())
            .into_iter()
            .flat_map(|model| model.blocks.cells());
        let kept = old.filter(|(pos, _)| changes.iter().all(|(changed, _)| changed != pos));
        let cells: Vec<Cell> =
            kept.chain(changes.iter().copied().filter(|&(_, block)| block != Block::AIR)).collect();
        match sandbox.toys.reshaped(target.toy, &cells, &[], false) {
            Ok(restore) => {
                self.commit(UndoStep { restore, ..UndoStep::removing([target.toy]) }, sandbox);
                // The new prop's doors are at rest, and must not close on anything in this tick.
                self.follow_switches(sandbox);
                sandbox.events.push(news(BlockPos::containing(target.frame.centre_of(target.hit.pos))));
            }
            Err(limit) => sandbox.events.push(Event::Refused(limit.into())),
        }
    }

    /// Stands a domino or a pin on the ground in view. While the button stays down, the next one is set up as soon as the
    /// view has moved far enough from the last, which lays a row.
    pub(super) fn stand_up(&mut self, prop: Prop, is_first: bool, sandbox: &mut Sandbox) {
        let (sight, toy, size) = (self.sightline(), Toy::Prop(prop), prop.own_model().size());
        let mut blocks = sandbox.world.reader();
        let Some(hit) = blocks.cast_ray(sight.eye, sight.direction, 2.0 * BLOCK_REACH, Block::is_solid)
        else {
            return;
        };
        let (foot, turn) = if is_first {
            (hit.point + hit.outward().with_y(0.0) * size.x, self.body.look().heading())
        } else {
            let Some(last) =
                sandbox.toys.newest().and_then(|id| sandbox.toys.get(id)).filter(|last| last.toy() == toy)
            else {
                return;
            };
            let (way, spacing) = ((hit.point - last.position()).with_y(0.0), DOMINO_SPACING * size.y);
            if !(spacing..ROW_REACH * spacing).contains(&way.length()) {
                return;
            }
            let yaw = libm::atan2(way.x, -way.z).to_degrees();
            (last.position() + way.normalize() * spacing, Look { yaw, pitch: 0.0 }.heading())
        };
        let Some(floor) = blocks.floor_height(foot + DVec3::Y * (size.y / 2.0), Hull::Toy) else { return };
        let middle = foot.with_y(floor + size.y / 2.0);
        let core = Aabb::around(middle, size.min_element() / 2.0);
        if !sandbox.toys.physics.overlaps(core) && !self.body.bounds().overlaps(core.grown(size.x / 2.0)) {
            self.set_down(toy, middle, turn, sandbox);
        }
    }

    fn set_down(&mut self, toy: Toy, middle: DVec3, turn: Quat, sandbox: &mut Sandbox) {
        let placed = Event::Placed(BlockPos::containing(middle), Block::PLANKS);
        let spawned = self.spawn(toy, middle, Vec3::ZERO, turn, sandbox);
        if spawned.is_err() {
            self.placing.wait_for_press();
        }
        sandbox.events.push(spawned.map_or_else(Event::Refused, |()| placed));
    }
}
