//! The shapes that a player can choose for the material in hand.

use super::BlockShape;
use crate::world::Block;

impl Block {
    /// Its material in each shape that the hotbar can hold, starting with the cube. The two halves of a gentle slope
    /// count as shapes, and so do belts that run uphill and downhill. A kind that takes no shape has none.
    pub(crate) fn shape_choices(self) -> Vec<Self> {
        let mut choices = Vec::new();
        for block in self.shapes().iter().filter_map(|&shape| self.in_hand().shaped(shape)) {
            let slopes = |block: Self| ["whole", "low", "high"].map(|part| block.preferring("part", part));
            match block.shape() {
                BlockShape::Slope if block.number("speed").is_some_and(|speed| speed != 0.0) => choices
                    .extend([true, false].map(|uphill| slopes(block.with_reversed(uphill))).as_flattened()),
                BlockShape::Slope => choices.extend(slopes(block)),
                _ => choices.push(block.with_reversed(false)),
            }
        }
        choices
    }

    /// The choice that is some steps on from this block's, going round at the ends.
    pub(crate) fn next_shape(self, steps: i32) -> Option<Self> {
        let choices = self.shape_choices();
        let place = choices.iter().position(|&choice| choice == self.in_hand()).unwrap_or_default();
        let next = (place as i32 + steps).checked_rem_euclid(choices.len() as i32)?;
        Some(choices[next as usize])
    }
}
