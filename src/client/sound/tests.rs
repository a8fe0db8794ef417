use glam::{DVec3, Quat, Vec2};

use super::cues::{Listener, SoundCue};
use super::hums::{Hum, HumCue};
use super::mixer::{EARSHOT, ListenerPose, Mixer};
use super::synth::{Sound, SoundMaterial};
use crate::game::{Game, Scene};
use crate::math::TICK_RATE;
use crate::player::Input;
use crate::script::Script;

const RATE: u32 = 48_000;

/// The cues of each tick that follows a script.
fn cues_after(script: &str, seconds: u32) -> Vec<Vec<SoundCue>> {
    let (mut game, mut listener) = (Game::new(Scene::Flat, 0), Listener::default());
    Script::parse("test", &script.replace(';', "\n")).unwrap().run(&mut game, std::io::sink()).unwrap();
    let tick = |_| {
        let events = game.step(&Input::default()).to_vec();
        listener.hear(&game, &events)
    };
    (0..seconds * TICK_RATE).map(tick).collect()
}

fn sounds_after(script: &str, seconds: u32) -> Vec<Sound> {
    cues_after(script, seconds).concat().iter().map(|cue| cue.sound).collect()
}

fn mixed(ticks: &[Vec<SoundCue>], ears: ListenerPose) -> Vec<Vec2> {
    let mut mixer = Mixer::new(RATE);
    let tick = |cues: &Vec<SoundCue>| {
        mixer.play(cues, ears);
        (0..RATE / TICK_RATE).map(|_| mixer.next_frame()).collect::<Vec<Vec2>>()
    };
    ticks.iter().chain(&vec![Vec::new(); 30]).flat_map(tick).collect()
}

/// The root of the mean square, over the loudest quarter of a second.
fn loudness(frames: &[Vec2]) -> Vec2 {
    let mean =
        |part: &[Vec2]| (part.iter().map(|frame| frame * frame).sum::<Vec2>() / part.len() as f32).powf(0.5);
    frames.chunks_exact(RATE as usize / 4).map(mean).fold(Vec2::ZERO, Vec2::max)
}

#[test]
fn every_sound_starts_and_ends_in_silence_and_has_no_offset() {
    for sound in Sound::all() {
        let samples = sound.render(0);
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        assert!(samples.iter().all(|sample| sample.abs() <= 1.0) && mean.abs() < 0.02, "{sound:?}: {mean}");
        assert!(samples[0] == 0.0 && samples[samples.len() - 3].abs() < 1e-3, "{sound:?} clicks");
    }
}

#[test]
fn a_prize_gets_one_fanfare() {
    let sounds = sounds_after("scene crane 1; drop 3.75 2.3", 12);
    assert_eq!(sounds.iter().filter(|&&sound| sound == Sound::Fanfare).count(), 1);
}

#[test]
fn steps_follow_the_pace_and_the_floor() {
    let walk = sounds_after("fill -3 -1 -30 3 -1 -7 planks; hold forward", 4);
    assert_eq!(
        walk,
        [[Sound::Step(SoundMaterial::Soil); 3].as_slice(), &[Sound::Step(SoundMaterial::Wood); 7]].concat(),
        "17 m, with planks from 6.5"
    );
    assert_eq!(sounds_after("tap jump", 2), [Sound::Step(SoundMaterial::Soil)], "the landing");
    for silent in ["", "fly on; hold forward", "fill 0 -1 -30 0 -1 0 conveyor"] {
        assert_eq!(sounds_after(silent, 2), [], "{silent}");
    }
}

#[test]
fn steps_are_heard_on_shapes_and_on_the_rungs_of_a_ladder() {
    let carpet = sounds_after("fill -1 0 -30 1 0 -1 wool shape=carpet; hold forward", 2);
    assert_eq!(carpet, [Sound::Step(SoundMaterial::Cloth); 4]);
    let climb = "fill 0 0 -1 0 30 -1 stone; fill 0 0 0 0 30 0 ladder facing=south; hold forward";
    let rungs = sounds_after(climb, 3);
    assert!(
        rungs.len() > 6 && rungs.iter().all(|&rung| rung == Sound::Step(SoundMaterial::Wood)),
        "{rungs:?}"
    );
}

#[test]
fn placing_breaking_tossing_splashing_and_losing_are_heard_once() {
    for (script, sound) in [
        ("look 0 -40; select glass; tap place", Sound::Place(SoundMaterial::Glass)),
        ("look 0 -40; tap remove", Sound::Break(SoundMaterial::Soil)),
        ("set 0 1 -2 iron shape=door; tap place", Sound::Open(SoundMaterial::Metal)),
        ("set 0 1 -2 planks shape=trapdoor state=open; tap place", Sound::Shut(SoundMaterial::Wood)),
        ("set 0 1 -2 lever; tap place", Sound::Click),
        ("set 0 1 -2 iron shape=door channel=red; set 0 0 0 plate", Sound::Open(SoundMaterial::Metal)),
        ("select cherry; tap place", Sound::Toss),
        ("fill 2 -9 2 8 -1 8 water; fruit 5 5 2 5", Sound::Splash),
        ("scene fruit-box; fruit 1 3 4 1.5 2 9 0", Sound::GameOver),
    ] {
        assert_eq!(sounds_after(script, 3).iter().filter(|&&heard| heard == sound).count(), 1, "{script}");
    }
}

#[test]
fn a_toy_lands_as_loudly_as_it_is_fast_and_flies_and_rolls_in_silence() {
    for (toy, sound) in [("jelly", Sound::Squish), ("plush", Sound::Thump), ("fruit 6", Sound::Knock)] {
        let [low, high] = [1.6, 4.6].map(|height| cues_after(&format!("{toy} 3 {height} 0"), 2).concat()[0]);
        let ratio = high.loudness / low.loudness;
        assert!(
            low.sound == sound && (1.7..2.4).contains(&ratio),
            "four times the drop, twice the speed: {toy} {ratio}"
        );
    }
    assert_eq!(sounds_after("fruit 6 3 0.478 0 3 0 0; jelly -3 2 0 0 12 0", 2), []);
}

#[test]
fn a_soft_prop_thumps_or_squelches_as_it_lands_and_a_cut_is_heard_once() {
    const CUBE: &str = "fill -1 3 -5 1 5 -3 planks; loosen -1 3 -5 1 5 -3";
    for (squish, sound) in
        [(0.0, Sound::Place(SoundMaterial::Wood)), (0.1, Sound::Thump), (0.6, Sound::Squelch)]
    {
        assert_eq!(sounds_after(&format!("{CUBE}; tune 1 squish={squish}"), 2).first(), Some(&sound));
    }
    let cut = sounds_after(&format!("{CUBE}; tune 1 squish=0.3; wait 4; select knife; tap place"), 1);
    assert_eq!(cut.iter().filter(|&&heard| heard == Sound::Slice).count(), 1, "{cut:?}");
}

/// A crate that hangs at 0.5 5 −3.5, as the first toy.
const CRATE: &str = "set 0 5 -4 crate; loosen 0 5 -4 0 5 -4";

/// What hums some seconds after a script.
fn hums_after(script: &str, seconds: u32) -> Vec<HumCue> {
    let (mut game, mut listener) = (Game::new(Scene::Flat, 0), Listener::default());
    Script::parse("test", &format!("{script}; wait {seconds}").replace(';', "\n"))
        .unwrap()
        .run_quietly(&mut game)
        .unwrap();
    listener.hear(&game, &[]);
    listener.hums().unwrap_or_default()
}

#[test]
fn an_engine_rises_with_the_speed_and_only_what_runs_hums() {
    let pitches = ["", "hold forward", "hold forward sprint"]
        .map(|keys| hums_after(&format!("scene garage; {keys}"), 4)[0].pitch);
    assert!(pitches.is_sorted_by(|low, high| 1.2 * low < *high), "{pitches:?}");
    for (script, hum) in [
        ("scene garage; leave", None),
        ("scene garage; pause on", None),
        ("join hinge 1 world 0.5 5.5 -3.5 speed=2", Some(Hum::Motor)),
        ("join hinge 1 world 0.5 5.5 -3.5 speed=2 channel=red", None),
        ("attach thruster 1 0.5 5 -3.5 0 1 0", Some(Hum::Thruster)),
    ] {
        assert_eq!(hums_after(&format!("{CRATE}; {script}"), 1).first().map(|cue| cue.hum), hum, "{script}");
    }
    assert!(
        !sounds_after("scene garage; hold forward", 3).iter().any(|sound| matches!(sound, Sound::Step(_)))
    );
}

#[test]
fn a_rope_creaks_as_it_catches_its_load_and_a_spring_twangs_as_it_turns_back() {
    for (joint, sound) in [("rope", Sound::Creak), ("spring", Sound::Twang)] {
        let heard = sounds_after(&format!("{CRATE}; join {joint} 1 world 0.5 6 -3.5 0.5 8 -3.5 length=3"), 2);
        assert!(heard.contains(&sound), "{joint}: {heard:?}");
    }
    assert_eq!(sounds_after(&format!("{CRATE}; join rope 1 world 0.5 6 -3.5 0.5 8 -3.5"), 2), []);
}

#[test]
fn a_thousand_thrusters_are_little_louder_than_one_and_fall_silent_when_time_stops() {
    let heard = |count: usize| {
        let (mut mixer, cue) =
            (Mixer::new(RATE), HumCue { hum: Hum::Thruster, place: DVec3::NEG_Z, loudness: 0.5, pitch: 1.0 });
        mixer.keep_humming(&vec![cue; count], ListenerPose::default());
        let frames: Vec<Vec2> = (0..2 * RATE).map(|_| mixer.next_frame()).collect();
        assert_eq!(frames.last(), Some(&Vec2::ZERO));
        loudness(&frames).length()
    };
    assert!(heard(1) > 0.02 && heard(1000) < 1.6 * heard(1), "{} {}", heard(1), heard(1000));
}

/// How loud running and falling water are, some seconds after a script.
fn water_after(script: &str, seconds: u32) -> [f32; 2] {
    let (mut game, mut listener) = (Game::new(Scene::Flat, 0), Listener::default());
    let script = Script::parse("test", &format!("flowing on; {script}").replace(';', "\n")).unwrap();
    script.run_quietly(&mut game).unwrap();
    for _ in 0..seconds * TICK_RATE {
        let events = game.step(&Input::default()).to_vec();
        listener.hear(&game, &events);
    }
    let hums = listener.hums().unwrap_or_default();
    [Hum::Stream, Hum::Waterfall].map(|hum| {
        let mut mixer = Mixer::new(RATE);
        let alike: Vec<HumCue> = hums.iter().copied().filter(|cue| cue.hum == hum).collect();
        mixer.keep_humming(&alike, ListenerPose::default());
        loudness(&(0..RATE / 2).map(|_| mixer.next_frame()).collect::<Vec<Vec2>>()).length()
    })
}

#[test]
fn a_fall_is_louder_the_more_falls_and_the_nearer_it_is() {
    let [one, nine, far] = ["set 3 5 -5 spout", "fill 2 5 -6 4 5 -4 spout", "set 3 5 -35 spout"]
        .map(|spouts| water_after(spouts, 1)[1]);
    assert!(far > 0.0 && one > 3.0 * far && nine > 1.5 * one, "{one} {nine} {far}");
}

#[test]
fn water_is_heard_while_it_runs_and_not_once_it_has_settled_or_is_held() {
    const TROUGH: &str = "fill 2 -1 -12 4 -1 -1 air; fill 2 -1 -12 4 -1 -9 water";
    let [running, falling] = water_after(TROUGH, 1);
    assert!(running > 0.003 && falling == 0.0, "{running} {falling}");
    assert_eq!(water_after(TROUGH, 40), [0.0; 2]);
    for held in ["flowing off", "pause on"] {
        assert_eq!(
            water_after(&format!("{TROUGH}; set 3 5 -5 spout; wait 1; {held}"), 1),
            [0.0; 2],
            "{held}"
        );
    }
}

#[test]
fn every_loop_joins_up_with_itself_and_has_no_offset() {
    for hum in Hum::ALL {
        let samples = hum.render();
        let steps = samples.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        let (seam, mean) =
            (samples[0] - samples[samples.len() - 1], samples.iter().sum::<f32>() / samples.len() as f32);
        assert!(
            seam.abs() <= 1.01 * steps.fold(0.0, f32::max) && mean.abs() < 0.02,
            "{hum:?}: {seam} {mean}"
        );
    }
}

#[test]
fn the_pop_of_a_merge_is_lower_for_each_tier() {
    let crossings = |tier: u8| {
        let mut pop = cues_after(&format!("fruit {tier} 3 9 0; fruit {tier} 3.2 9 0"), 1).concat();
        pop.retain(|cue| cue.sound == Sound::Pop);
        let frames = mixed(&[pop], ListenerPose::default());
        frames[3000..5400].windows(2).filter(|pair| pair[0].x < 0.0 && pair[1].x >= 0.0).count()
    };
    let notes: Vec<usize> = [1, 2, 4, 7, 11].map(crossings).into();
    assert!(notes.is_sorted_by(|high, low| high > low) && notes[4] > 0, "{notes:?}");
}

#[test]
fn a_sound_comes_from_its_side_and_fades_with_distance() {
    let heard = |x: f32, turn: Quat| {
        let cue =
            SoundCue { sound: Sound::Pop, place: Some(DVec3::X * f64::from(x)), loudness: 1.0, pitch: 1.0 };
        loudness(&mixed(&[vec![cue]], ListenerPose { turn, ..ListenerPose::default() }))
    };
    let [near, far, turned] =
        [heard(3.0, Quat::IDENTITY), heard(30.0, Quat::IDENTITY), heard(3.0, Quat::from_rotation_y(3.1))];
    assert!(near.y > 4.0 * near.x && turned.x > 4.0 * turned.y && far.y > 0.0 && near.y > 4.0 * far.y);
    assert_eq!(heard(EARSHOT, Quat::IDENTITY), Vec2::ZERO);
}

#[test]
fn an_avalanche_is_less_than_twice_as_loud_as_one_large_merge() {
    let one = cues_after("fruit 10 0 3 -3; fruit 10 0.2 3 -3", 1);
    let avalanche = cues_after(&format!("look 0 -30; {} shower jelly", "shower;".repeat(8)), 4);
    assert!(avalanche.concat().len() > 500);
    let [one, avalanche] = [one, avalanche].map(|ticks| mixed(&ticks, ListenerPose::default()));
    assert!(avalanche.iter().all(|frame| frame.abs().max_element() < 1.0));
    assert!(
        loudness(&avalanche).length() < 2.0 * loudness(&one).length(),
        "{} {}",
        loudness(&avalanche),
        loudness(&one)
    );
}
