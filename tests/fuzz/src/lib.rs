//! What the targets check, besides that nothing panics, hangs or runs out of memory.

use pelscope::Playground;
use pelscope::redis::Bytes;
use pelscope::script::DEFAULT_CLIENT;

pub fn client() -> Bytes {
    DEFAULT_CLIENT.into()
}

/// Every step can be shown, and the saved history opens to the same steps and replies.
pub fn check_history(playground: &mut Playground) {
    let saved = playground.save();
    let mut reopened = Playground::restore(&saved).expect("a saved history opens");
    assert_eq!(reopened.save(), saved);
    for index in 0..playground.len() {
        let (step, again) = (playground.step(index).unwrap(), reopened.step(index).unwrap());
        assert_eq!(step.text(), again.text());
    }
    if let Some(step) = playground.last_step() {
        assert!(step.notes().len() <= 2);
    }
}
