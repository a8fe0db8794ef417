//! Checks of the source tree itself: the order of its layers, the names of its types, and what the docs say is in it.

mod docs;
mod layers;
mod names;
mod source;
