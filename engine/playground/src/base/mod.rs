//! What every floor uses: sentences in the user's language, and the limits.

pub mod catalogue;
pub mod limits;
pub mod note;
pub mod phrases;
pub mod spelling;
