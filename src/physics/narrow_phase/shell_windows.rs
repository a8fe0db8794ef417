//! Finds the contacts of many shells with each other and with the blocks on all cores, one
//! [window](crate::physics::solver::shell_regions) at a time.

use rayon::prelude::*;

use super::ContactSink;
use super::block_cache::BlockCache;
use super::shell_blocks;
use super::shell_collider::ShellCollider;
use super::shell_shell::ShellPairs;
use crate::physics::solver::contact::ShellWindow;
use crate::physics::solver::layout::{NodeIndex, NodeLayout};
use crate::world::World;

/// There is a search for each window. It keeps its lists only for their capacity.
#[derive(Default)]
pub struct ShellWindowSearches(Vec<WindowSearch>);

#[derive(Default)]
struct WindowSearch {
    /// The pairs whose first shell is in the window's own region, counted from its first.
    pairs: Vec<[usize; 2]>,
    shell_pairs: ShellPairs,
    block_cache: BlockCache,
    out: ContactSink,
}

impl ShellWindowSearches {
    /// Fills the windows with their contacts, and gives the pairs that are in none. With one region there are no windows.
    pub fn collide(
        &mut self,
        windows: &mut Vec<ShellWindow>,
        shells: &[ShellCollider],
        pairs: &[[usize; 2]],
        layout: &NodeLayout,
        world: &World,
    ) -> Vec<[usize; 2]> {
        let regions = Some(layout.shell_regions()).filter(|regions| regions.len() > 1).unwrap_or_default();
        windows.resize_with(regions.len(), ShellWindow::default);
        self.0.resize_with(regions.len(), WindowSearch::default);
        for (nth, (window, own)) in windows.iter_mut().zip(regions).enumerate() {
            let next = regions.get(nth + 1).unwrap_or(own);
            (window.own, window.shells, window.nodes) =
                (own.clone(), own.shells.start..next.shells.end, own.nodes.start..next.nodes.end);
        }
        let mut rest = Vec::new();
        for &[a, b] in pairs {
            let nth = regions.partition_point(|region| region.shells.end <= a.min(b));
            match windows.get(nth).filter(|window| window.shells.contains(&a.max(b))) {
                Some(window) => self.0[nth].pairs.push([a, b].map(|shell| shell - window.shells.start)),
                None => rest.push([a, b]),
            }
        }
        (&mut self.0, windows)
            .into_par_iter()
            .for_each(|(search, window)| search.fill(window, shells, layout, world));
        rest
    }
}

impl WindowSearch {
    fn fill(
        &mut self,
        window: &mut ShellWindow,
        shells: &[ShellCollider],
        layout: &NodeLayout,
        world: &World,
    ) {
        let first = window.nodes.start as NodeIndex;
        let shells: Vec<ShellCollider> = shells[window.shells.clone()]
            .iter()
            .map(|&it| ShellCollider { nodes: it.nodes.counted_from(first), ..it })
            .collect();
        std::mem::swap(&mut self.out.contacts, &mut window.contacts);
        self.out.contacts.reset(window.nodes.len());
        self.out.partners.reset(window.nodes.len());
        self.shell_pairs.collide(&mut self.out, &shells, &self.pairs);
        self.pairs.clear();
        let mut blocks = world.reader();
        for &shell in &shells[..window.own.shells.len()] {
            if !shell_blocks::is_near_a_belt(shell, &mut blocks) {
                shell_blocks::collide_points(
                    &mut self.out.contacts,
                    shell,
                    layout,
                    &mut self.block_cache,
                    &mut blocks,
                );
            }
        }
        std::mem::swap(&mut self.out.contacts, &mut window.contacts);
    }
}
