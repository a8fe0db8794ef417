//! Makes small files in each of Minecraft's formats. A file is not yet gzipped.

pub fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

pub fn tag(kind: u8, name: &str, payload: &[u8]) -> Vec<u8> {
    [&[kind], &text(name)[..], payload].concat()
}

pub fn compound(name: &str, fields: &[Vec<u8>]) -> Vec<u8> {
    tag(10, name, &ended(fields))
}

fn ended(fields: &[Vec<u8>]) -> Vec<u8> {
    [fields.concat(), vec![0]].concat()
}

fn int(name: &str, number: i32) -> Vec<u8> {
    tag(3, name, &number.to_be_bytes())
}

fn bytes(name: &str, bytes: &[u8]) -> Vec<u8> {
    tag(7, name, &[&(bytes.len() as u32).to_be_bytes(), bytes].concat())
}

fn list(name: &str, kind: u8, items: &[Vec<u8>]) -> Vec<u8> {
    tag(9, name, &[&[kind], &(items.len() as u32).to_be_bytes()[..], &items.concat()].concat())
}

fn sides(size: [u16; 3]) -> Vec<u8> {
    ["Width", "Height", "Length"]
        .iter()
        .zip(size)
        .flat_map(|(name, side)| tag(2, name, &side.to_be_bytes()))
        .collect()
}

/// A palette as a list of compounds, from names such as `oak_slab[type=top]`.
fn states(name: &str, names: &[&str]) -> Vec<u8> {
    let state = |whole: &&str| {
        let (name, state) = whole.trim_end_matches(']').split_once('[').unwrap_or((whole, ""));
        let pairs = state.split(',').filter_map(|pair| pair.split_once('='));
        let properties: Vec<Vec<u8>> =
            pairs.map(|(property, value)| tag(8, property, &text(value))).collect();
        ended(&[compound("Properties", &properties), tag(8, "Name", &text(&format!("minecraft:{name}")))])
    };
    list(name, 10, &names.iter().map(state).collect::<Vec<_>>())
}

pub fn sponge(version: i32, size: [u16; 3], names: &[(&str, i32)], cells: &[u8]) -> Vec<u8> {
    let palette =
        compound("Palette", &names.iter().map(|&(name, number)| int(name, number)).collect::<Vec<_>>());
    let header = [int("Version", version), sides(size)].concat();
    if version < 3 {
        return compound("Schematic", &[header, palette, bytes("BlockData", cells)]);
    }
    compound("", &[compound("Schematic", &[header, compound("Blocks", &[palette, bytes("Data", cells)])])])
}

/// One region of a `.litematic`, whose indices have `bits` bits each.
pub fn region(position: [i32; 3], size: [i32; 3], names: &[&str], bits: usize, cells: &[usize]) -> Vec<u8> {
    let vector = |name, [x, y, z]: [i32; 3]| compound(name, &[int("z", z), int("x", x), int("y", y)]);
    let mut longs = vec![0_u64; (cells.len() * bits).div_ceil(64)];
    for bit in 0..cells.len() * bits {
        longs[bit / 64] |= (cells[bit / bits] as u64 >> (bit % bits) & 1) << (bit % 64);
    }
    let data = (longs.len() as u32)
        .to_be_bytes()
        .into_iter()
        .chain(longs.iter().flat_map(|long| long.to_be_bytes()));
    let data = tag(12, "BlockStates", &data.collect::<Vec<u8>>());
    compound(
        "Part",
        &[data, vector("Position", position), vector("Size", size), states("BlockStatePalette", names)],
    )
}

pub fn litematic(regions: &[Vec<u8>]) -> Vec<u8> {
    compound("", &[int("Version", 6), compound("Regions", regions)])
}

pub fn structure(size: [i32; 3], names: &[&str], blocks: &[([i32; 3], i32)]) -> Vec<u8> {
    let vector = |name, vector: [i32; 3]| list(name, 3, &vector.map(|part| part.to_be_bytes().into()));
    let blocks: Vec<Vec<u8>> =
        blocks.iter().map(|&(pos, state)| ended(&[vector("pos", pos), int("state", state)])).collect();
    compound(
        "",
        &[
            vector("size", size),
            list("entities", 0, &[]),
            list("blocks", 10, &blocks),
            states("palette", names),
        ],
    )
}

/// An old `.schematic`, from each cell's number and data.
pub fn mcedit(size: [u16; 3], cells: &[(u16, u8)]) -> Vec<u8> {
    let (lows, data): (Vec<u8>, Vec<u8>) = cells.iter().map(|&(number, data)| (number as u8, data)).unzip();
    let halves = |pair: &[(u16, u8)]| pair.iter().rev().fold(0, |byte, cell| byte << 4 | (cell.0 >> 8) as u8);
    let highs: Vec<u8> = cells.chunks(2).map(halves).collect();
    compound(
        "Schematic",
        &[sides(size), bytes("Blocks", &lows), bytes("Data", &data), bytes("AddBlocks", &highs)],
    )
}
