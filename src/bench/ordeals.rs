//! The worst that a player can do to a soft prop, and what must hold all the same. The tests put generated shapes and
//! other tools' models through these.

use glam::{DVec3, IVec3};

use crate::game::{Game, Scene};
use crate::math::{Aabb, BlockPos, ticks};
use crate::player::Input;
use crate::script::Script;
use crate::toys::ToyView;
use crate::world::Hull;

/// The room is this wide and high inside, in metres. Its walls are one block thick.
const ROOM: f64 = 30.0;
/// A prop has this long to recover, in seconds.
const PATIENCE: u32 = 20;

/// A soft prop as the tests see it.
pub struct MeasuredLattice<'g> {
    toy: ToyView<'g>,
    /// A point that is deep in each cell.
    pub cores: Vec<DVec3>,
    /// The least share of its volume that any cell has. It is negative if one is inside out.
    pub flattest: f32,
}

impl<'g> MeasuredLattice<'g> {
    /// Measures a toy, if it is a soft prop.
    pub fn of(toy: ToyView<'g>) -> Option<Self> {
        let flattest =
            toy.lattice()?.frames().map(|(cell, frame)| frame.swelling(cell.half)).reduce(f32::min)?;
        Some(Self {
            toy,
            cores: toy.cores().map(|core| toy.position() + core.as_dvec3()).collect(),
            flattest,
        })
    }

    /// Where the middle of one of its blocks is. It is not finite if the prop has no such block.
    pub fn centre_of(&self, block: [i32; 3]) -> DVec3 {
        self.toy.centre_of(BlockPos(IVec3::from(block))).unwrap_or(DVec3::NAN)
    }
}

/// Something that is done to a soft prop in a closed room.
#[derive(Clone, Copy, Debug)]
pub enum SoftOrdeal {
    /// It is fired any way at 200 m/s, spinning.
    Wall,
    /// It is fired at a wall of panes at 200 m/s.
    Pane,
    /// It is fired at the corner of a block at 100 m/s.
    Corner,
    /// It is fired into a slit that is one block wide at 100 m/s.
    Gap,
    /// A thousand blocks of gold are dropped on it.
    Crushing,
    /// It meets its twin head on, each at 200 m/s.
    Twin,
}

impl SoftOrdeal {
    /// Every ordeal.
    pub const ALL: [Self; 6] = [Self::Wall, Self::Pane, Self::Corner, Self::Gap, Self::Crushing, Self::Twin];

    /// Puts a prop through the ordeal, and then frees it. `copying` is a script that copies its blocks, and each part of
    /// `luck` is from -1 to 1. It must never have a core in a block or beyond a wall, and must then come right.
    pub fn undergo(self, copying: &str, scale: f64, squish: f64, luck: DVec3) -> Result<(), String> {
        let words = |vector: DVec3| format!("{} {} {}", vector.x, vector.y, vector.z);
        let shot = |from: DVec3, to: DVec3, speed: f64| {
            format!(
                "prop {} {} scale={scale} squish={squish}",
                words(from),
                words((to - from).normalize() * speed)
            )
        };
        let (middle, west) = (DVec3::splat(15.0), DVec3::new(7.0, 15.0, 15.0));
        let script = match self {
            Self::Wall => format!(
                "{}; push 1 {} {}",
                shot(middle, west, 0.0),
                words(luck.normalize() * 199.9),
                words(luck * 40.0)
            ),
            Self::Pane => {
                format!("fill 20 0 0 20 29 29 glass shape=pane; {}", shot(west, middle + 4.0 * luck, 199.9))
            }
            Self::Corner => {
                format!("set 20 20 20 stone; {}", shot(DVec3::splat(9.0) + luck, DVec3::splat(20.0), 100.0))
            }
            Self::Gap => format!(
                "fill 20 0 0 25 29 29 stone; fill 20 0 15 25 29 15 air; {}",
                shot(west + luck, DVec3::new(20.0, 15.0, 15.5), 100.0)
            ),
            Self::Crushing => format!(
                "{}; wait 3; fill 8 20 8 23 23 23 gold; loosen 8 20 8 23 23 23",
                shot(middle.with_y(7.0), luck, 1.0)
            ),
            Self::Twin => format!(
                "{}; {}",
                shot(west, middle, 199.9),
                shot(middle * 2.0 - west + luck * scale, middle, 199.9)
            ),
        };
        let mut game = Game::new(Scene::Flat, 0);
        run(
            &format!("tp -9 0 -9; breaking off\n{copying}\nhollow -1 -1 -1 30 30 30 stone; {script}"),
            &mut game,
        )?;
        let volume =
            game.toys().filter(|toy| toy.id().number() == 1).find_map(|toy| Some(toy.model()?.shape.volume));
        endure(&mut game, 4.0, if matches!(self, Self::Pane) { 20.5 } else { ROOM })?;
        let freeing =
            if matches!(self, Self::Crushing | Self::Twin) { "delete 2" } else { "fill 0 0 0 29 29 29 air" };
        run(freeing, &mut game)?;
        let mut last = (0.0, 0.0);
        for _ in 0..PATIENCE {
            endure(&mut game, 1.0, ROOM)?;
            let toy = game.toys().next().ok_or("it is gone")?;
            let share = toy.prop().zip(volume).map_or(0.0, |(prop, volume)| prop.volume / volume);
            last = (share, MeasuredLattice::of(toy).map_or(0.0, |lattice| lattice.flattest));
            if (0.85..1.1).contains(&last.0) && last.1 > 0.0 && toy.velocity().length() < 1.0 {
                return Ok(());
            }
        }
        Err(format!("it is left with {:.2} of its volume, and a cell with {:.2}", last.0, last.1))
    }
}

fn run(text: &str, game: &mut Game) -> Result<(), String> {
    let script = Script::parse("ordeal", &text.replace(';', "\n")).map_err(|error| error.to_string())?;
    script.run_quietly(game).map(drop).map_err(|error| error.to_string())
}

/// Plays some seconds, in each tick of which every core must be in the room, west of an x, and out of the blocks.
fn endure(game: &mut Game, seconds: f64, east: f64) -> Result<(), String> {
    for _ in 0..ticks(seconds) {
        game.step(&Input::default());
        let mut blocks = game.world().reader();
        let is_lost = |&core: &DVec3| {
            !(core.min_element() > 0.0 && core.max_element() < ROOM && core.x < east)
                || blocks.overlaps(Aabb::around(core, 2.0 * Aabb::FLUSH), Hull::Toy)
        };
        if let Some(core) =
            game.toys().filter_map(MeasuredLattice::of).flat_map(|lattice| lattice.cores).find(is_lost)
        {
            return Err(format!("a cell got to {core} at {:.2} s", game.time()));
        }
    }
    Ok(())
}
