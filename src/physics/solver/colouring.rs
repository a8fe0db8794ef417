//! Graph colouring gives each contact a colour that no other contact of its nodes has, so that contacts of one
//! colour can be solved at once.

/// A palette has this many colours, and a node keeps a bit for each.
const PALETTE: u32 = u32::BITS;

/// Nearly every contact gets a colour of the first palette. A node that uses a palette up, such as a watermelon among
/// cherries, goes on to a later one.
#[derive(Debug, Default)]
pub struct Colouring {
    /// The colours that each node has been given since it last went on to a later palette, whichever palettes they
    /// are from.
    taken: Vec<u32>,
    /// The palettes of each node. The list is empty until the first node needs a second palette.
    palettes: Vec<Palettes>,
    /// Whether any colour has been chosen since the last reset.
    is_used: bool,
}

/// The palettes that a node's `taken` colours are from.
#[derive(Clone, Copy, Debug, Default)]
struct Palettes {
    first: u32,
    last: u32,
}

impl Colouring {
    /// Forgets all colours. Any node beyond the first `nodes` may have one colour many times.
    pub fn reset(&mut self, nodes: usize) {
        if std::mem::take(&mut self.is_used) {
            self.taken.clear();
        }
        self.taken.resize(nodes, 0);
        self.palettes.clear();
    }

    pub fn is_movable(&self, node: u32) -> bool {
        (node as usize) < self.taken.len()
    }

    /// Chooses a colour for a contact between these nodes.
    #[inline(always)]
    pub fn choose<const N: usize>(&mut self, a: u32, b: [u32; N]) -> usize {
        self.is_used = true;
        let taken = self.taken_by(a, b);
        if taken == u32::MAX || !self.palettes.is_empty() {
            return self.choose_from_any_palette(a, b);
        }
        self.take(a, b, taken.trailing_ones());
        taken.trailing_ones() as usize
    }

    #[cold]
    fn choose_from_any_palette<const N: usize>(&mut self, a: u32, b: [u32; N]) -> usize {
        let count = self.taken.len();
        let nodes = || b.into_iter().chain([a]).map(|node| node as usize).filter(move |&node| node < count);
        self.palettes.resize(count, Palettes::default());
        while self.taken_by(a, b) == u32::MAX
            && let Some(busiest) = nodes().max_by_key(|&node| self.taken[node].count_ones())
        {
            let next = self.palettes[busiest].last + 1;
            (self.taken[busiest], self.palettes[busiest]) = (0, Palettes { first: next, last: next });
        }
        let colour = self.taken_by(a, b).trailing_ones();
        let palette = nodes().map(|node| self.palettes[node].first).max().unwrap_or(0);
        nodes().for_each(|node| self.palettes[node].last = self.palettes[node].last.max(palette));
        self.take(a, b, colour);
        (palette * PALETTE + colour) as usize
    }

    #[inline(always)]
    fn taken_by<const N: usize>(&self, a: u32, b: [u32; N]) -> u32 {
        let of = |node: u32| self.taken.get(node as usize).copied().unwrap_or(0);
        b.iter().fold(of(a), |taken, &node| taken | of(node))
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self, a: u32, b: [u32; N], colour: u32) {
        let mut mark = |node: u32| {
            if let Some(taken) = self.taken.get_mut(node as usize) {
                *taken |= 1 << colour;
            }
        };
        mark(a);
        b.iter().for_each(|&node| mark(node));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::math::Random;

    #[test]
    fn no_node_has_a_colour_twice_however_many_contacts_it_has() {
        let (mut random, mut colouring, mut seen) = (Random::new(5), Colouring::default(), BTreeSet::new());
        colouring.reset(300);
        for _ in 0..5000 {
            let nodes @ [a, b, c] =
                [(0, 10), (10, 90), (100, 200)].map(|(first, count)| first + random.below(count));
            let colour = colouring.choose(a, [b, c]);
            assert!(nodes.iter().all(|&node| seen.insert((node, colour))));
        }
    }

    #[test]
    fn busy_nodes_that_share_no_contact_share_their_colours() {
        let mut colouring = Colouring::default();
        colouring.reset(8 + 200);
        let contacts = (0..8).flat_map(|busy| (8..208).map(move |other| [busy, other]));
        let colours: BTreeSet<usize> = contacts.map(|[a, b]| colouring.choose(a, [b])).collect();
        assert!(colours.len() < 300, "{} colours for 200 contacts each", colours.len());
    }
}
