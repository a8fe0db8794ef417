//! What the palette offers: the items under each heading, and those that a search finds.

use std::sync::LazyLock;

use crate::client::ui::titles::title;
use crate::game::Item;
use crate::storage::models;
use crate::toys::Toy;
use crate::world::{Block, BlockShape, NAMED_COLOURS};

pub const HEADINGS: [&str; 9] =
    ["Stone, metal", "Ground", "Wood", "Plants", "Building", "Machinery", "Toys", "Props", "Joints"];

/// The index of the heading that an item is listed under.
pub fn heading_of(item: Item) -> usize {
    let block = match item {
        Item::Block(block) => block,
        Item::Toy(Toy::Prop(_)) | Item::Wand | Item::Knife => return 7,
        Item::Joint(_) => return 8,
        _ => return 6,
    };
    let is_among = |first: Block, last: Block| (first.index()..=last.index()).contains(&block.index());
    match block.kind() {
        _ if is_among(Block::STONE, Block::CONCRETE) || is_among(Block::COAL, Block::CRYSTAL) => 0,
        _ if is_among(Block::DIRT, Block::SNOW) => 1,
        Block::WATER | Block::ICE => 1,
        _ if is_among(Block::WOOD, Block::BOOKSHELF) || is_among(Block::TEAK_PLANKS, Block::BLACK_PLANKS) => {
            2
        }
        Block::LADDER => 2,
        _ if is_among(Block::LEAVES, Block::HAY) => 3,
        _ if block.acts() || block.is_switch() => 5,
        _ => 4,
    }
}

/// What a search has found, with the best match first.
#[derive(Default)]
pub struct Findings {
    pub items: Vec<Item>,
    /// The item that Enter takes: the only one, or else the one that has exactly that name.
    pub favourite: Option<Item>,
}

/// A name by which an item can be found.
struct SearchEntry {
    name: String,
    item: Item,
    /// The shape and the colour that a search must mention, so that "brick" does not find eleven shapes of it.
    qualifiers: Vec<&'static str>,
}

static OWN_NAMES: LazyLock<Vec<SearchEntry>> = LazyLock::new(|| {
    let name = |item| match item {
        // A switch's title also has its channel.
        Item::Block(block) if block.is_switch() => block.name().to_owned(),
        _ => normalised(&title(item)),
    };
    let entry = |item, qualifiers| SearchEntry { name: name(item), item, qualifiers };
    let mut entries: Vec<SearchEntry> = Item::all().map(|item| entry(item, Vec::new())).collect();
    for shape in BlockShape::all().skip(1) {
        // A shape's name alone means the wooden one.
        let planks = Block::PLANKS.shaped(shape).map(Item::Block);
        entries.extend(planks.map(|item| SearchEntry {
            name: shape.name().to_owned(),
            item,
            qualifiers: vec![shape.name()],
        }));
    }
    let dyed = NAMED_COLOURS.into_iter().flat_map(|(name, colour)| {
        Block::all().filter_map(move |kind| Some((kind.tinted(colour)?, name.rsplit('-').next())))
    });
    for (material, colour) in Block::all().map(|kind| (kind, None)).chain(dyed) {
        for block in material.shapes().iter().filter_map(|&shape| material.shaped(shape)) {
            let shape = Some(block.shape()).filter(|&shape| shape != BlockShape::Cube).map(BlockShape::name);
            entries.push(entry(Item::Block(block), shape.into_iter().chain(colour).collect()));
        }
    }
    entries
});

static FOREIGN_NAMES: LazyLock<Vec<SearchEntry>> = LazyLock::new(|| {
    let entry = |(name, block): &(String, Block)| SearchEntry {
        name: normalised(name),
        item: Item::Block(*block),
        qualifiers: Vec::new(),
    };
    models::foreign_names().iter().map(entry).collect()
});

/// Finds the items that `is_offered` whose names have all the words of a query. Other games' names are far more
/// numerous, so they count only when one is typed in full, or when none of ours matches.
pub fn search(query: &str, is_offered: impl Fn(Item) -> bool) -> Findings {
    let query = normalised(query);
    let words: Vec<&str> = query.split(' ').collect();
    let matches = |entry: &&SearchEntry| {
        let is_mentioned = |qualifier: &&str| words.iter().any(|word| qualifier.starts_with(word));
        is_offered(entry.item)
            && words.iter().all(|word| entry.name.contains(word))
            && entry.qualifiers.iter().all(is_mentioned)
    };
    let own: Vec<&SearchEntry> = OWN_NAMES.iter().filter(matches).collect();
    let foreign = FOREIGN_NAMES.iter().filter(matches).filter(|entry| own.is_empty() || entry.name == query);
    let mut found: Vec<&SearchEntry> = own.iter().copied().chain(foreign).collect();
    found.sort_by_key(|entry| entry.name != query);

    let mut items = Vec::new();
    for entry in &found {
        items.extend((!items.contains(&entry.item)).then_some(entry.item));
    }
    let favourite = found.first().filter(|best| best.name == query || items.len() == 1).map(|best| best.item);
    Findings { items, favourite }
}

/// A name in lower case, with single spaces between its words, and without a prefix such as `minecraft:`.
fn normalised(name: &str) -> String {
    let name = name.rsplit(':').next().unwrap_or(name).to_lowercase().replace("gray", "grey");
    name.split([' ', '_', '-']).filter(|word| !word.is_empty()).collect::<Vec<&str>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_shapes_colours_and_other_games_names() {
        for (query, favourite) in [
            ("obsid", "obsidian"),
            ("stone", "stone"),
            ("door", "planks shape=door"),
            ("purple obsidian", ""),
            ("  Marble  STAIR ", "marble shape=stairs"),
            ("red glass", "glass colour=#a22"),
            ("light gray wool carpet", "wool colour=#888 shape=carpet"),
            ("oak stairs", "planks shape=stairs"),
            ("minecraft:oak_log", "wood"),
            ("glowstone", "lamp"),
            ("lever", "lever"),
        ] {
            let expected = Block::try_from(favourite.to_owned()).ok().map(Item::Block);
            assert_eq!(search(query, |_| true).favourite, expected, "{query}");
        }
        let bricks = search("bric", |_| true);
        assert_eq!(
            (bricks.items, bricks.favourite),
            ([Block::STONE_BRICKS, Block::BRICK].map(Item::Block).into(), None)
        );
        assert!(search("jelly", |item| matches!(item, Item::Block(_))).items.is_empty());
    }
}
