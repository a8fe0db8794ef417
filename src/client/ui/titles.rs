//! The names of items and sizes, as a player reads them.

use glam::IVec3;

use super::theme;
use crate::game::{BoxKind, Item};
use crate::toys::Toy;
use crate::world::{Block, BlockShape, NAMED_COLOURS};

/// An item's name, as a player reads it.
pub fn title(item: Item) -> String {
    match item {
        Item::FruitBox(BoxKind::Flat) => "Fruit box".to_owned(),
        Item::FruitBox(BoxKind::Deep) => "3D fruit box".to_owned(),
        Item::Toy(toy @ (Toy::Jelly(_) | Toy::Plush(_))) => match toy.preset() {
            Some(preset) => theme::capitalised(&preset.replace('-', " ")),
            None => format!("Custom {}", toy.kind()),
        },
        Item::Toy(Toy::Prop(prop)) => {
            let name = if prop.ready().is_none() { "copied blocks" } else { prop.name() };
            theme::capitalised(&format!(
                "{}{}",
                if prop.is_softened() { "soft " } else { "" },
                name.replace('-', " ")
            ))
        }
        Item::Joint(tool) => theme::capitalised(super::joints::name(tool)),
        Item::Block(block) => theme::capitalised(&block_title(block).replace('-', " ")),
        _ => theme::capitalised(&item.name().replace('-', " ")),
    }
}

/// A block's colour, material and shape in words, such as "red wool carpet" or "paint low slope #f80".
fn block_title(block: Block) -> String {
    let tint = block.tint().filter(|_| block.plain_material() != block.kind());
    let colour = NAMED_COLOURS.into_iter().find(|&(_, colour)| Some(colour) == tint).map(|(name, _)| name);
    let digits = tint.filter(|_| colour.is_none()).map(|tint| tint.map(|channel| channel / 17));
    let code = digits.map(|[red, green, blue]| format!("#{red:x}{green:x}{blue:x}"));
    let part = block.choice("part").filter(|&part| part != "whole");
    let shape = (block.shape() != BlockShape::Cube).then(|| block.shape().name());
    let is_sloped_belt = block.kind() == Block::CONVEYOR && block.shape() == BlockShape::Slope;
    let way = is_sloped_belt.then(|| if block.is_reversed() { "uphill" } else { "downhill" });
    let channel = block.channel().map(|channel| format!("({} channel)", channel.name()));
    [way, colour, Some(block.name()), part, shape, code.as_deref(), channel.as_deref()]
        .into_iter()
        .flatten()
        .collect::<Vec<&str>>()
        .join(" ")
}

pub fn size_text(IVec3 { x, y, z }: IVec3) -> String {
    format!("{x} × {y} × {z}")
}
