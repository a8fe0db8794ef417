//! The rule that picks a toy's expression from what can be seen of the toy. Every time here is the toys' time, in
//! seconds, so a face slows and stops with its toy.

use glam::Vec3;

use crate::client::art::toys::faces::Expression;
use crate::math::Random;
use crate::physics::GRAVITY;

/// An expression stays for at least this long, so that it can be seen.
const LEAST_SPELL: f32 = 0.3;
/// A wince, a look of surprise and a look of delight outlast their causes by this long.
const WINCE_TIME: f32 = 0.6;
const SURPRISE_TIME: f32 = 0.25;
const DELIGHT_TIME: f32 = 0.4;
/// A fruit that a merge has made is delighted for this long.
const CHEER_TIME: f32 = 1.2;

/// An acceleration up to this is no jolt, in m/s². It is above gravity, so a fall is none.
const SMOOTH: f32 = 1.3 * GRAVITY;
/// Jolts add up over about this time, because a soft body takes several ticks to stop.
const JOLT_MEMORY: f32 = 0.12;
/// A toy winces at jolts that change its velocity by this much, in m/s. With less, the jostling in a pile would do it.
const HIT: f32 = 1.3;
/// A toy winces at a load that is this many times its weight above what it is used to.
const SQUEEZE: f32 = 2.5;
/// A toy gets used to a load in about this time, so those at the bottom of a pile do not wince for ever.
const HABIT_TIME: f32 = 2.0;
/// A toy is falling freely while its acceleration is this near to gravity, in m/s². One that rolls down a ramp is not.
const FALL_TOLERANCE: f32 = 0.4 * GRAVITY;
/// A fall is a surprise after this long, so a small hop is none.
const FALL_TIME: f32 = 0.2;
/// To rise or sink at this speed is a surprise too, in m/s. A toy in a wind or against drag does not fall freely.
const RUSH: f32 = 5.0;
/// A toy dozes after it has been asleep for a time between these. The physics puts a toy to sleep almost as soon as it
/// stops, and without this wait no toy at rest would be seen with its eyes open.
const DOZE_DELAY: [f32; 2] = [5.0, 9.0];

/// A toy blinks once in each period, at a random moment. Each toy has its own period, between these.
const BLINK_PERIOD: [f32; 2] = [2.6, 4.0];
const BLINK_TIME: f32 = 0.15;
/// A face that has just changed is larger by this share, and shrinks back within [`LEAST_SPELL`].
const POP: f32 = 0.14;
/// A dozing face swells and shrinks by this share, once in about a period of blinks.
const BREATH: f32 = 0.04;

/// What can be seen of a toy at one moment.
#[derive(Clone, Copy, Default)]
pub struct ToySigns {
    pub velocity: Vec3,
    /// How hard contacts press on a soft body, as a multiple of its weight.
    pub load: f32,
    pub is_asleep: bool,
    pub is_held: bool,
    /// Whether it is the player's ball, which moves and jumps by itself.
    pub is_steered: bool,
}

/// What a toy has been through lately, and what its face shows for it.
pub struct Mood {
    seed: u64,
    last: ToySigns,
    /// The sum of the recent jolts, in m/s. Those that go opposite ways cancel out, so trembling is no hit.
    jolt: Vec3,
    usual_load: f32,
    falling_for: f32,
    asleep_for: f32,
    doze_delay: f32,
    blink_period: f32,
    /// How much longer the toy has cause for each of these.
    wince: f32,
    surprise: f32,
    delight: f32,
    shown: Expression,
    shown_for: f32,
}

impl Mood {
    /// The mood of a toy that is seen for the first time. `seed` gives it its own rhythm.
    pub fn new(seed: u64, signs: ToySigns) -> Self {
        let mut random = Random::at(seed, 0, 1);
        Self {
            seed,
            last: signs,
            jolt: Vec3::ZERO,
            usual_load: signs.load.max(1.0),
            falling_for: 0.0,
            asleep_for: if signs.is_asleep { DOZE_DELAY[1] } else { 0.0 },
            doze_delay: random.between(DOZE_DELAY[0], DOZE_DELAY[1]),
            blink_period: random.between(BLINK_PERIOD[0], BLINK_PERIOD[1]),
            wince: 0.0,
            surprise: 0.0,
            delight: 0.0,
            shown: if signs.is_asleep { Expression::Dozing } else { Expression::Calm },
            shown_for: LEAST_SPELL,
        }
    }

    /// Delights a fruit that a merge has just made. The shoves with which it makes room for itself do not hurt.
    pub fn cheer(&mut self) {
        (self.delight, self.shown, self.shown_for) = (CHEER_TIME, Expression::Delighted, 0.0);
    }

    /// Takes in how the toy is, some seconds after it was last seen.
    pub fn update(&mut self, signs: ToySigns, passed: f32) {
        if passed <= 0.0 {
            return;
        }
        for cause in [&mut self.wince, &mut self.surprise, &mut self.delight] {
            *cause -= passed;
        }
        let (is_hit, is_squeezed) = (self.feel_jolts(signs, passed), self.feel_load(signs, passed));
        let is_cheering = self.delight > DELIGHT_TIME;
        if (is_hit || is_squeezed) && !is_cheering {
            self.wince = WINCE_TIME;
        }
        if self.feel_fall(signs, passed) && !is_cheering {
            self.surprise = SURPRISE_TIME;
        }
        if signs.is_held {
            self.delight = DELIGHT_TIME;
        }
        self.asleep_for = if signs.is_asleep { self.asleep_for + passed } else { 0.0 };
        self.last = signs;

        self.shown_for += passed;
        let wanted = self.wanted();
        if wanted != self.shown && self.shown_for >= LEAST_SPELL {
            (self.shown, self.shown_for) = (wanted, 0.0);
        }
    }

    /// The expression at a time on the toys' clock.
    pub fn expression(&self, time: f64) -> Expression {
        let has_settled = self.shown == Expression::Calm && self.shown_for >= LEAST_SPELL;
        if has_settled && self.is_blink_due(time) { Expression::Blinking } else { self.shown }
    }

    /// How large the face is, as a multiple of its usual size.
    pub fn size(&self, time: f64) -> f32 {
        match self.shown {
            Expression::Calm | Expression::Blinking => 1.0,
            Expression::Dozing => 1.0 + BREATH * (self.periods(time) * std::f64::consts::TAU).sin() as f32,
            _ => 1.0 + POP * (1.0 - self.shown_for / LEAST_SPELL).max(0.0).powi(2),
        }
    }

    fn wanted(&self) -> Expression {
        if self.wince > 0.0 {
            Expression::Wincing
        } else if self.surprise > 0.0 {
            Expression::Surprised
        } else if self.delight > 0.0 {
            Expression::Delighted
        } else if self.asleep_for >= self.doze_delay {
            Expression::Dozing
        } else {
            Expression::Calm
        }
    }

    /// Says whether the toy has been hit. What the hand does to it is no hit, and nor is a throw or its own jump.
    fn feel_jolts(&mut self, signs: ToySigns, passed: f32) -> bool {
        let change = signs.velocity - self.last.velocity;
        let sudden = change - change.clamp_length_max(SMOOTH * passed);
        let is_springing = signs.is_steered && signs.velocity.length() > self.last.velocity.length();
        let is_meant = signs.is_held || self.last.is_held || is_springing;
        self.jolt = if is_meant { Vec3::ZERO } else { self.jolt * fading(passed, JOLT_MEMORY) + sudden };
        self.jolt.length_squared() > HIT * HIT
    }

    /// Says whether the toy is being squeezed. The ball's own jump presses on it as a squeeze would.
    fn feel_load(&mut self, signs: ToySigns, passed: f32) -> bool {
        let extra = signs.load.max(1.0) - self.usual_load;
        self.usual_load += extra * (1.0 - fading(passed, HABIT_TIME));
        extra > SQUEEZE && !signs.is_asleep && !signs.is_steered
    }

    /// Says whether the toy is flying through the air.
    fn feel_fall(&mut self, signs: ToySigns, passed: f32) -> bool {
        let beyond_gravity = (signs.velocity - self.last.velocity) / passed + Vec3::Y * GRAVITY;
        let is_falling = beyond_gravity.length_squared() < FALL_TOLERANCE * FALL_TOLERANCE;
        self.falling_for = if is_falling { self.falling_for + passed } else { 0.0 };
        !signs.is_held && (self.falling_for >= FALL_TIME || signs.velocity.y.abs() > RUSH)
    }

    fn is_blink_due(&self, time: f64) -> bool {
        let periods = self.periods(time);
        // No blink is near the end of its period, so two never run together.
        let start =
            Random::at(self.seed, periods as i32, 0).between(0.0, self.blink_period - 3.0 * BLINK_TIME);
        (start..start + BLINK_TIME).contains(&(periods.fract() as f32 * self.blink_period))
    }

    /// Counts the toy's own periods. It starts from a share of one that differs from toy to toy.
    fn periods(&self, time: f64) -> f64 {
        time / f64::from(self.blink_period) + f64::from(self.doze_delay)
    }
}

/// The share of a memory that is left after some time.
fn fading(passed: f32, memory: f32) -> f32 {
    memory / (memory + passed)
}

#[cfg(test)]
mod tests {
    use super::Expression::*;
    use super::*;

    const TICK: f32 = 1.0 / 60.0;

    fn moving(x: f32, y: f32) -> ToySigns {
        ToySigns { velocity: Vec3::new(x, y, 0.0), ..ToySigns::default() }
    }

    /// Watches a toy in frames of some length, and lists each expression but the blinks with how long it lasted.
    fn spells_at(frame: f32, seconds: f32, signs: impl Fn(f32) -> ToySigns) -> Vec<(Expression, f32)> {
        let (mut mood, mut spells) = (Mood::new(7, signs(0.0)), Vec::new());
        for index in 1..=(seconds / frame).round() as u32 {
            mood.update(signs(index as f32 * frame), frame);
            match spells.last_mut() {
                Some((expression, length)) if *expression == mood.shown => *length += frame,
                _ => spells.push((mood.shown, frame)),
            }
        }
        spells
    }

    fn story(seconds: f32, signs: impl Fn(f32) -> ToySigns) -> Vec<Expression> {
        spells_at(TICK, seconds, signs).into_iter().map(|spell| spell.0).collect()
    }

    /// A toy that falls for some time and then stops dead.
    fn dropped(fall: f32) -> impl Fn(f32) -> ToySigns {
        move |time| moving(0.0, if time < fall { -GRAVITY * time } else { 0.0 })
    }

    #[test]
    fn a_dropped_toy_is_surprised_and_winces_as_it_lands_at_any_frame_rate() {
        for ticks in [1.0, 2.0, 6.0] {
            let seen: Vec<_> =
                spells_at(ticks * TICK, 3.0, dropped(0.85)).iter().map(|spell| spell.0).collect();
            assert_eq!(seen, [Calm, Surprised, Wincing, Calm], "{ticks} ticks a frame");
        }
    }

    #[test]
    fn a_drop_of_five_centimetres_goes_unnoticed() {
        assert_eq!(story(1.0, dropped(0.1)), [Calm]);
    }

    #[test]
    fn a_soft_body_that_takes_a_tenth_of_a_second_to_stop_still_winces() {
        assert_eq!(
            story(2.0, |time| moving((4.0 - 40.0 * (time - 0.5)).clamp(0.0, 4.0), 0.0)),
            [Calm, Wincing, Calm]
        );
    }

    #[test]
    fn rolling_down_a_ramp_bobbing_on_water_and_trembling_in_a_pile_are_all_calm() {
        // A solid ball on a slope of 45 degrees gains 5/14 of gravity along each axis.
        let gain = 5.0 / 14.0 * GRAVITY;
        assert_eq!(story(1.2, |time| moving(gain * time, -gain * time)), [Calm]);
        assert_eq!(story(5.0, |time| moving(0.0, 0.8 * (5.0 * time).sin())), [Calm]);
        assert_eq!(story(5.0, |time| moving(0.5 * (time / TICK * std::f32::consts::PI).cos(), 0.0)), [Calm]);
    }

    #[test]
    fn a_toy_enjoys_being_swung_in_the_hand_and_is_surprised_but_not_hurt_by_a_throw() {
        let signs = |time: f32| match time {
            ..0.5 => moving(0.0, 0.0),
            ..2.0 => ToySigns { is_held: true, ..moving(0.0, 8.0 * (9.0 * time).sin()) },
            _ => moving(15.0, -GRAVITY * (time - 2.0)),
        };
        assert_eq!(story(3.0, signs), [Calm, Delighted, Surprised]);
    }

    #[test]
    fn the_players_ball_winces_at_its_landing_but_not_at_its_jump() {
        let signs = |time: f32| {
            let rise = if (0.5..1.7).contains(&time) { GRAVITY * (1.1 - time) } else { 0.0 };
            let load = if (0.45..0.5).contains(&time) { 10.0 } else { 0.0 };
            ToySigns { is_steered: true, load, ..moving(0.0, rise) }
        };
        assert_eq!(story(3.0, signs), [Calm, Surprised, Wincing, Calm]);
    }

    #[test]
    fn a_squeezed_toy_winces_until_it_is_used_to_the_load() {
        let signs = |time: f32| ToySigns { load: if time < 1.0 { 1.0 } else { 8.0 }, ..ToySigns::default() };
        let spells = spells_at(TICK, 10.0, signs);
        assert!(matches!(spells[..], [(Calm, _), (Wincing, 2.0..), (Calm, _)]), "{spells:?}");
    }

    #[test]
    fn a_toy_dozes_some_seconds_after_it_falls_asleep_and_wakes_with_its_body() {
        let signs = |time: f32| ToySigns { is_asleep: (1.0..15.0).contains(&time), ..ToySigns::default() };
        let spells = spells_at(TICK, 16.0, signs);
        assert!(matches!(spells[..], [(Calm, 5.0..), (Dozing, _), (Calm, 0.9..)]), "{spells:?}");
    }

    #[test]
    fn a_toy_that_is_found_asleep_is_already_dozing() {
        assert_eq!(story(1.0, |_| ToySigns { is_asleep: true, ..ToySigns::default() }), [Dozing]);
    }

    #[test]
    fn a_merged_fruit_is_delighted_although_it_is_shoved() {
        let mut mood = Mood::new(7, moving(0.0, 0.0));
        mood.cheer();
        for tick in 0..60 {
            mood.update(moving(if (5..20).contains(&tick) { 3.0 } else { 0.0 }, 0.0), TICK);
            assert_eq!(mood.expression(0.0), Delighted);
        }
    }

    #[test]
    fn every_expression_lasts_long_enough_to_be_seen_whatever_happens() {
        let signs = |time: f32| {
            let mut random = Random::at(3, (time * 7.0) as i32, 0);
            match random.below(8) {
                0 => moving(3.0, 0.0),
                1 | 2 => ToySigns { is_held: true, ..moving(0.0, 6.0) },
                3 => ToySigns { is_held: true, ..ToySigns::default() },
                _ => ToySigns::default(),
            }
        };
        let mut spells = spells_at(TICK, 120.0, signs);
        spells.pop();
        spells.remove(0);
        assert!(spells.len() > 50);
        assert!(spells.iter().all(|spell| spell.1 > 0.29), "{spells:?}");
    }

    #[test]
    fn a_toy_keeps_its_expression_while_time_stands_still() {
        let mut mood = Mood::new(7, moving(4.0, 0.0));
        mood.update(moving(0.0, 0.0), TICK);
        for _ in 0..600 {
            mood.update(ToySigns { is_held: true, ..ToySigns::default() }, 0.0);
        }
        assert_eq!(mood.expression(1.0), Wincing);
    }

    #[test]
    fn every_toy_blinks_every_few_seconds_and_few_blink_together() {
        let moods: Vec<Mood> = (1..=200).map(|seed| Mood::new(seed, ToySigns::default())).collect();
        let is_blinking = |mood: &Mood, tick: u32| mood.expression(f64::from(tick) / 60.0) == Blinking;
        for mood in &moods {
            let blinks = (0..1800).filter(|&tick| !is_blinking(mood, tick) && is_blinking(mood, tick + 1));
            assert!((6..=13).contains(&blinks.count()));
        }
        for tick in 0..1800 {
            assert!(moods.iter().filter(|mood| is_blinking(mood, tick)).count() < 30, "tick {tick}");
        }
    }
}
