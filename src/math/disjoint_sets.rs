//! Union–find, with path halving.

/// Some numbers, sorted into sets. A set is known by its lowest number.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Puts each number below `count` in a set of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest number of the set that a number is in.
    pub fn find(&mut self, mut at: usize) -> usize {
        while self.0[at] as usize != at {
            self.0[at] = self.0[self.0[at] as usize];
            at = self.0[at] as usize;
        }
        at
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
