//! The height and the biome at each place, which follow from twelve octaves of 2D noise.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, FloatExt, IVec2};

use crate::math::{Random, smoothstep};
use crate::world::terrain::from_origin;
use crate::world::terrain::octave::Octave;

/// The height of every lake and river, in metres.
pub const WATER_LEVEL: i32 = -5;
const WATER: f32 = WATER_LEVEL as f32;
/// No ground is higher than this, in metres, before its crags are added.
const SUMMIT: f32 = 108.0;
/// Domain warping moves the outlines of biomes by up to this many metres.
const BEND: f64 = 34.0;
/// The origin is put on the best of this many random sites, which lie within `SITE_RANGE` metres on each axis.
const SITES: usize = 1500;
const SITE_RANGE: f32 = 20_000.0;

/// The value of each octave at one place, from −1 to 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct NoiseSample {
    basin: f32,
    highland: f32,
    heat: f32,
    river: f32,
    ridge: f32,
    spur: f32,
    mesa: f32,
    woods: f32,
    swell: f32,
    knolls: f32,
    bumps: f32,
    mouths: f32,
}

const OCTAVES: usize = size_of::<NoiseSample>() / size_of::<f32>();
/// The wavelength of each field of [`NoiseSample`] in turn, in metres.
const WAVELENGTHS: [f64; OCTAVES] =
    [260.0, 420.0, 520.0, 430.0, 170.0, 58.0, 105.0, 190.0, 120.0, 43.0, 15.0, 70.0];

/// The ground at one place on the map. Each biome has a share from 0 to 1, so that biomes blend.
#[derive(Clone, Copy)]
pub struct GroundSample {
    /// The height of the surface, in metres.
    pub height: f32,
    /// How far 3D noise may raise or lower that surface, in metres.
    pub crag: f32,
    /// The least thickness of rock over a cave, in metres. Where it is negative, caves open to the sky.
    pub roof: f32,
    pub desert: f32,
    pub mesa: f32,
    pub alpine: f32,
    pub forest: f32,
    /// Noise from −1 to 1, for drifts and ragged borders. `patch` varies over tens of metres, and `fleck` over a few.
    pub patch: f32,
    pub fleck: f32,
}

/// The level ground at the origin.
#[derive(Clone, Copy)]
pub struct SpawnPlateau {
    height: f32,
    /// The ground is level within this radius, in metres.
    pub radius: f32,
}

impl SpawnPlateau {
    pub const KNOLL: Self = Self { height: 9.0, radius: 3.0 };
    pub const CLEARING: Self = Self { height: 0.0, radius: 30.0 };
    /// The plateau blends into the land over this many metres. Within `OPEN` of the origin, the land may rise only
    /// gently.
    const SKIRT: f32 = 26.0;
    const OPEN: f32 = 46.0;

    fn blend(self, ground: &mut GroundSample, distance: f32) {
        let wild = smoothstep(self.radius, self.radius + Self::SKIRT, distance);
        let ceiling = self.height
            + (0.12 + 0.08 * ground.patch) * (distance - self.radius).max(0.0)
            + (2.0 + ground.patch) * (distance - Self::OPEN).max(0.0);
        ground.height = self.height.lerp(ground.height, wild).min(ceiling);
        ground.crag *= smoothstep(Self::OPEN, Self::OPEN + Self::SKIRT, distance);
        ground.roof = 12.0.lerp(ground.roof, wild * wild);
        ground.desert *= wild;
        ground.forest *= smoothstep(8.0, Self::OPEN, distance);
    }
}

pub struct HeightField {
    octaves: [Octave; OCTAVES],
    bends: [Octave; 2],
    /// The point of the noise at which the world's origin lies.
    site: DVec2,
    pub plateau: SpawnPlateau,
}

impl NoiseSample {
    #[inline]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let [from, to] = [self, other].map(bytemuck::cast::<Self, [f32; OCTAVES]>);
        bytemuck::cast::<[f32; OCTAVES], Self>(std::array::from_fn(|octave| {
            from[octave].lerp(to[octave], share)
        }))
    }

    fn ground(self) -> GroundSample {
        let Self { basin, highland, heat, river, ridge, spur, mesa, woods, swell, knolls, bumps, mouths } =
            self;
        let lake = smoothstep(-0.22, -0.74, basin + 0.16 * swell + 0.1 * knolls + 0.5 * highland.max(0.0));
        let foothills = smoothstep(0.0, 0.3, highland);
        let alpine = smoothstep(0.1, 0.74, highland) * (1.0 - lake);
        let desert = smoothstep(0.16, 0.36, heat) * (1.0 - foothills);
        let crest = |octave: f32| (1.0 - octave.abs()) * (1.0 - octave.abs());

        let table = (mesa + 0.07 * bumps) * desert * desert * (1.0 - lake);
        let tables = 14.0 * smoothstep(0.36, 0.45, table) + 11.0 * smoothstep(0.6, 0.67, table);
        let ponds = 9.0 * smoothstep(-0.55, -0.8, swell + 0.25 * knolls);
        let meadows = 3.0 + 5.5 * swell - ponds + (2.0 + 3.5 * foothills) * knolls + 0.45 * bumps;
        let dunes = 3.0 * swell + 5.5 * crest(spur);
        let peaks = 18.0 + 56.0 * crest(ridge) + 20.0 * crest(spur) + 7.0 * knolls + 2.5 * bumps;
        let dry = meadows.lerp(dunes, desert) + tables + alpine * peaks;

        let valley = smoothstep(0.17, 0.0, (river + 0.02 * knolls).abs()) * (1.0 - foothills);
        let height = dry.lerp(WATER - 10.0 + 3.0 * knolls, lake);
        let height = height.lerp(height.min(WATER - 3.5), valley);
        // Slopes ease off towards the water, which makes beaches and shallows.
        let above = height - WATER;
        let height = (height - 0.6 * above * smoothstep(5.0, 0.0, above.abs())).min(SUMMIT);

        let inland = smoothstep(3.0, 22.0, above);
        let mesa = smoothstep(0.3, 0.37, table);
        GroundSample {
            height,
            crag: inland
                * (15.0 * smoothstep(0.0, 0.5, alpine) * smoothstep(-0.7, 0.2, mouths)
                    + 6.0 * mesa * smoothstep(0.5, 0.44, table)),
            roof: 7.0 - 13.0 * smoothstep(0.2, 0.45, mouths) * smoothstep(2.0, 5.0, above),
            desert,
            mesa,
            alpine,
            forest: smoothstep(-0.02, 0.3, woods) * (1.0 - desert),
            patch: knolls,
            fleck: bumps,
        }
    }
}

impl HeightField {
    pub fn new(random: &mut Random, plateau: SpawnPlateau) -> Self {
        let octaves = WAVELENGTHS.map(|length| Octave::slanted(random, length));
        let bends = [(); 2].map(|()| Octave::slanted(random, 110.0));
        let mut height_field = Self { octaves, bends, site: DVec2::ZERO, plateau };
        let sites =
            (0..SITES).map(|_| DVec2::from([(); 2].map(|()| random.between(-SITE_RANGE, SITE_RANGE).into())));
        let best =
            sites.map(|site| (height_field.start_score(site), site)).max_by(|a, b| a.0.total_cmp(&b.0));
        height_field.site = best.map_or(DVec2::ZERO, |(_, site)| site);
        height_field
    }

    pub fn signals(&self, at: IVec2) -> NoiseSample {
        self.sample(self.site + at.as_dvec2())
    }

    #[inline]
    pub fn ground(&self, signals: NoiseSample, at: IVec2) -> GroundSample {
        let mut ground = signals.ground();
        if from_origin(at) < 4.0 * SpawnPlateau::OPEN {
            self.plateau.blend(&mut ground, from_origin(at));
        }
        ground
    }

    fn sample(&self, point: DVec2) -> NoiseSample {
        let bent = point + DVec2::from(self.bends.each_ref().map(|bend| f64::from(bend.at(point)) * BEND));
        bytemuck::cast::<[f32; OCTAVES], NoiseSample>(std::array::from_fn(|octave| {
            self.octaves[octave].at(if WAVELENGTHS[octave] > 150.0 { bent } else { point })
        }))
    }

    /// Scores a site as a place to start. The best is a dry meadow with water and a mountain to the north and woods
    /// beside it.
    fn start_score(&self, site: DVec2) -> f32 {
        let ground = |x: f64, z: f64| self.sample(site + DVec2::new(x, z)).ground();
        let here = ground(0.0, 0.0);
        let flaws = here.desert
            + 4.0 * here.alpine
            + (WATER + 4.0 - here.height).max(0.0)
            + (here.height - 5.0).max(0.0);
        if flaws > 0.0 {
            return -flaws;
        }
        let best = |places: &[(f64, f64)], worth: fn(GroundSample) -> f32| {
            places.iter().map(|&(x, z)| worth(ground(x, z))).fold(0.0, f32::max)
        };
        let mountain =
            best(&[(-55.0, -80.0), (0.0, -95.0), (55.0, -80.0)], |far| smoothstep(10.0, 60.0, far.height));
        let water = best(&[(-38.0, -30.0), (0.0, -46.0), (38.0, -30.0)], |near| {
            smoothstep(WATER + 2.0, WATER - 2.0, near.height)
        });
        let woods =
            best(&[(-44.0, -16.0), (44.0, -16.0)], |side| side.forest * f32::from(side.height > WATER + 2.0));
        let horizon = [(-46.0, 0.0), (-33.0, -33.0), (0.0, -46.0), (33.0, -33.0), (46.0, 0.0)];
        let obstruction = best(&horizon, |near| smoothstep(4.0, 18.0, near.height));
        2.5 * mountain + 1.5 * water + woods - 2.0 * obstruction
    }
}
