//! One tick, from the input to the events.
//!
//! The player acts and plans a move, the toys take one step against that plan, and the player then moves as far as
//! the toys allow. Only the middle part is shared, so more players would each repeat the parts on either side of it.

use super::editing::BOMB_RADIUS;
use super::{Blast, Event, Game, Splash};
use crate::physics::{CharacterMove, CharacterProxy};
use crate::player::Input;
use crate::toys::{Merge, ToyStep};

impl Game {
    /// Advances the game by one tick, and says what happened.
    pub fn step(&mut self, input: &Input) -> &[Event] {
        self.sandbox.events.clear();
        let toys_move = self.sandbox.toy_clock.tick();

        self.player.turn_head(input, &mut self.sandbox);
        let steering = self.player.act(input, &mut self.sandbox);
        let planned = self.player.plan_move(&steering, toys_move, &mut self.sandbox);

        let proxy = self.player.proxy(&planned);
        let shove = if toys_move {
            self.step_toys(&proxy)
        } else {
            self.sandbox.toys.physics.move_among_paused(&proxy)
        };

        self.player.finish_move(planned, shove, toys_move, &mut self.sandbox);
        self.player.respawn_if_lost(&mut self.sandbox);
        self.player.time_race(&mut self.sandbox);
        self.player.tick_switches(&mut self.sandbox);

        self.sandbox.pass_time();
        self.sandbox.unload_far_chunks(self.player.body.position());
        &self.sandbox.events
    }

    /// Plays a tick of the water, the toys and the machines. Returns what becomes of the player's move, if a toy is in its way.
    fn step_toys(&mut self, proxy: &CharacterProxy) -> Option<CharacterMove> {
        let Self { sandbox, player } = self;
        let here = player.body.position();

        sandbox.flow();
        sandbox.dispense(&player.body);
        player.carry(sandbox);
        player.drive(sandbox);
        let mut parts = sandbox.machines.move_parts(here, &sandbox.world);

        let ToyStep { character_move, mut merges, wreckage } =
            sandbox.toys.step(&sandbox.world, proxy, &mut parts.spheres);

        sandbox.machines.react(parts, &sandbox.toys, &mut sandbox.events);
        sandbox.score_merges(&mut merges);
        sandbox.machines.judge(here, &mut sandbox.toys);
        player.follow_merges(&merges, sandbox);
        player.history.follow_pieces(&wreckage.pieces);
        player.keep_hold_of_piece(&wreckage.pieces, sandbox);
        sandbox.report_chips(&wreckage);
        if let Some(centre) = sandbox.toys.run_timers() {
            player.set_off(Blast { centre, radius: BOMB_RADIUS }, sandbox);
        }
        self.report_toys(merges);
        character_move
    }

    /// Adds the events for the toys' merges and splashes.
    fn report_toys(&mut self, merges: Vec<Merge>) {
        let mut blocks = self.sandbox.world.reader();
        let bodies = self.sandbox.toys.physics.near_water();
        let splashes = bodies
            .filter_map(|body| Splash::of_move(body.position, body.last_move, body.radius, &mut blocks));
        self.sandbox.events.extend(merges.into_iter().map(Event::Merged));
        self.sandbox.events.extend(splashes.map(Event::Splashed));
    }
}
