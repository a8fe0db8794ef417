//! What a front end can ask of a game. The questions about one kind of machine are in that machine's folder.

use glam::DVec3;

use super::player_state::Sightline;
use super::{
    Aim, Blueprint, Course, Day, Form, Game, Grip, Hotbar, Item, JointPreview, Machine, PropTarget, Race,
    ToyClock,
};
use crate::math::{BlockBox, BlockPos, Look, TICK_RATE};
use crate::physics::{ContactCensus, JointId};
use crate::player::Player;
use crate::toys::{Cut, JointView, Kit, ToyCounts, ToyId, ToyView};
use crate::world::{Block, Channels, Model, RayHit, World};

/// These ask about the world, and the toys and machines in it.
impl Game {
    /// The game time since the world began, in seconds.
    pub fn time(&self) -> f64 {
        self.sandbox.ticks as f64 / f64::from(TICK_RATE)
    }

    /// The ticks since the world began.
    pub(crate) fn ticks(&self) -> u64 {
        self.sandbox.ticks
    }

    /// The time of day.
    pub fn day(&self) -> Day {
        self.sandbox.day
    }

    /// The blocks.
    pub fn world(&self) -> &World {
        &self.sandbox.world
    }

    /// The channels that are on.
    pub fn channels(&self) -> Channels {
        self.sandbox.channels()
    }

    /// The spawn point, to which [`Command::Home`](crate::Command::Home) takes the player's feet.
    pub fn home(&self) -> DVec3 {
        self.sandbox.spawn
    }

    /// Every toy, in no set order.
    pub fn toys(&self) -> impl Iterator<Item = ToyView<'_>> {
        self.sandbox.playthings()
    }

    /// The toy that has an id. The player's ball is not one.
    pub(crate) fn toy(&self, id: ToyId) -> Option<ToyView<'_>> {
        self.sandbox.plaything(id).ok()
    }

    /// A toy, with every other that joints lead to from it.
    pub(crate) fn contraption_of(&self, toy: ToyId) -> impl Iterator<Item = ToyView<'_>> {
        self.sandbox.toys.contraptions_of([toy]).into_iter().filter_map(|toy| self.sandbox.toys.get(toy))
    }

    /// Every joint and attachment, from the oldest.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointView<'_>> {
        self.sandbox.toys.joints()
    }

    /// The joint or attachment that has an id.
    pub fn joint(&self, id: JointId) -> Option<JointView<'_>> {
        self.sandbox.toys.joint(id)
    }

    /// The number of fruits, of soft bodies, and of props.
    pub fn toy_counts(&self) -> ToyCounts {
        self.sandbox.toys.counts()
    }

    /// How the toys' time runs.
    pub fn toy_clock(&self) -> ToyClock {
        self.sandbox.toy_clock
    }

    /// Whether hard hits knock blocks off props.
    pub fn is_breaking_on(&self) -> bool {
        self.sandbox.toys.props.breaking
    }

    /// Whether a piece that an edit cuts off from all else becomes a prop.
    pub fn is_collapse_on(&self) -> bool {
        self.sandbox.toys.props.collapse
    }

    /// Whether a toy is pinned where it is.
    pub fn is_pinned(&self, toy: ToyId) -> bool {
        self.pins_of(toy).next().is_some()
    }

    /// The points from merges outside machines, except for the merges that the playground makes by itself.
    pub fn score(&self) -> u64 {
        self.sandbox.score
    }

    /// The course that came with the world's scene.
    pub(crate) fn course(&self) -> Option<&Course> {
        self.sandbox.course.as_ref()
    }

    /// The toys and the joints of a box.
    pub(crate) fn kit_in(&self, region: BlockBox) -> Kit {
        self.sandbox.toys.kit_in(region.bounds())
    }

    /// The channels that a command keeps on.
    pub(crate) fn commanded_channels(&self) -> Channels {
        self.sandbox.switchboard.commanded()
    }

    /// Each place where a toy is pinned.
    pub(crate) fn pins_of(&self, toy: ToyId) -> impl Iterator<Item = DVec3> {
        self.sandbox.toys.pins_of(toy)
    }

    /// How many contacts the solver had in the last tick.
    pub(crate) fn census(&self) -> ContactCensus {
        self.sandbox.toys.physics.census()
    }

    /// Every machine in the world.
    pub(crate) fn machines(&self) -> impl Iterator<Item = &Machine> {
        self.sandbox.machines.iter()
    }

    /// Whether a block is part of a machine.
    pub(crate) fn is_machine(&self, pos: BlockPos) -> bool {
        self.sandbox.machines.occupy(pos.into())
    }

    /// Whether blocks leave a dispenser no room for its toy.
    pub(crate) fn is_dispenser_blocked(&self, pos: BlockPos) -> bool {
        self.sandbox.is_dispenser_blocked(pos)
    }
}

/// These ask about the player.
impl Game {
    /// The player's body.
    pub fn player(&self) -> &Player {
        &self.player.body
    }

    /// Whether the player is a walker or a ball.
    pub fn form(&self) -> Form {
        self.player.form()
    }

    /// The player's body, while they are a ball. It is not among [`Self::toys`].
    pub fn ball(&self) -> Option<ToyView<'_>> {
        self.player.ball_view(&self.sandbox)
    }

    /// The items that the player has at hand.
    pub fn hotbar(&self) -> &Hotbar {
        &self.player.hotbar
    }

    /// The toy that the player is carrying.
    pub fn grip(&self) -> Option<Grip> {
        self.player.grip
    }

    /// The blocks that were last copied.
    pub fn clipboard(&self) -> Option<&Model> {
        self.copied().map(Blueprint::model)
    }

    /// All that was last copied. It is not saved with the world.
    pub fn copied(&self) -> Option<&Blueprint> {
        self.player.clipboard.as_ref()
    }

    /// The player's race times.
    pub fn race(&self) -> Race {
        self.player.fair_race.limit(self.player.race)
    }

    /// Whether the run that is under way, or else the last one, has been rewound, and so sets no best time.
    pub(crate) fn is_race_rewound(&self) -> bool {
        self.player.fair_race.is_rewound
    }

    /// Whether the player is using a machine.
    pub fn is_at_machine(&self) -> bool {
        self.player.machine.is_some()
    }

    /// The seat that the player is in.
    pub fn seat(&self) -> Option<JointView<'_>> {
        self.joint(self.player.seat?.joint)
    }

    /// The joint that the player is looking at, if nothing hides it.
    pub fn joint_in_view(&self) -> Option<JointView<'_>> {
        self.player.joint_in_view(&self.sandbox)
    }

    /// What the next click of the joint's tool in hand would do, for a view that may be ahead of the last tick's.
    pub(crate) fn joint_preview(
        &self,
        eye: DVec3,
        look: Look,
        is_sneaking: bool,
    ) -> Option<JointPreview<'_>> {
        self.player.joint_preview(Sightline { eye, direction: look.direction() }, is_sneaking, &self.sandbox)
    }

    /// The block that the player is looking at, if it is within reach. It is water only if they hold some, or if
    /// nothing behind the water is within reach.
    pub fn target(&self) -> Option<RayHit> {
        self.player.target(&self.sandbox)
    }

    /// The toy that the player is looking at, if no block hides it.
    pub fn toy_in_view(&self) -> Option<ToyView<'_>> {
        self.player.sightline().toy(&self.sandbox).map(|(toy, _)| toy)
    }

    /// The machine that the player is using.
    pub(crate) fn machine(&self) -> Option<&Machine> {
        self.sandbox.machines.get(self.player.machine?)
    }

    /// Whether the player is a ball, in a seat or at a machine, and so can neither build by hand nor hold a toy.
    pub(crate) fn has_no_hands(&self) -> bool {
        self.player.has_no_hands()
    }

    /// Whether the player has hands, and holds no toy in them.
    pub(crate) fn has_free_hands(&self) -> bool {
        self.player.has_free_hands()
    }

    /// Whether a joint's tool has its first point, and waits for the second.
    pub(crate) fn is_joint_begun(&self) -> bool {
        self.player.mark.is_some()
    }

    /// The toy in hand, which may hang well below the line of sight, or else the one in view.
    pub(crate) fn toy_at_hand(&self) -> Option<ToyView<'_>> {
        self.player.toy_at_hand(&self.sandbox)
    }

    /// The block in view if it can be adjusted, unless a soft body or a prop is there to be tuned instead.
    pub(crate) fn block_to_adjust(&self) -> Option<BlockPos> {
        let hit = self.target().filter(|hit| hit.block.is_adjustable() && !self.has_no_hands())?;
        // A machine would break if one of its lamps changed.
        let hit = Some(hit).filter(|hit| !self.is_machine(hit.pos))?;
        self.toy_at_hand().is_none_or(|toy| toy.is_fruit()).then_some(hit.pos)
    }

    /// The lever or the button that a click would work, in the world or on a prop.
    pub(crate) fn switch_in_view(&self) -> Option<Block> {
        self.player.switch_in_view(&self.sandbox)
    }

    /// The block that the wand points at, if that is in hand.
    pub(crate) fn wand_target(&self) -> Option<BlockPos> {
        self.player.wand_target(&self.sandbox)
    }

    /// The soft prop that the knife points at, and the cuts that the buttons that remove and place would make in it.
    pub(crate) fn cuts_in_view(&self) -> Option<(ToyId, [Cut; 2])> {
        self.player.cuts_in_view(&self.sandbox)
    }

    /// The block of a prop that a click would build on or remove.
    pub(crate) fn prop_target(&self) -> Option<PropTarget> {
        let builds = matches!(self.hotbar().held(), Item::Block(_)) && self.has_free_hands();
        builds.then(|| self.player.prop_target(&self.sandbox))?
    }

    /// The toy or the block under the crosshair, for a view that may be ahead of the last tick's.
    pub(crate) fn aim_from(&self, eye: DVec3, look: Look) -> Option<Aim> {
        Sightline { eye, direction: look.direction() }.aim(self.player.hotbar.held(), &self.sandbox)
    }
}
