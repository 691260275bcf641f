//! Saving a playground whole, with every history that is set aside, as text that only ever grows.

use super::script::{Action, FORMAT};
use super::writer::Writer;
use super::{History, Playground};

/// How much of a branch the text so far holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Saved {
    steps: usize,
    setup_steps: usize,
    /// The length of the last step if it is a clock move, since a playing clock lengthens it.
    last_advance: u64,
}

impl Saved {
    fn of(history: &History, steps: usize, setup_steps: usize) -> Self {
        let last_advance = match steps.checked_sub(1).and_then(|last| history.action(last)) {
            Some(Action::Advance(ms)) => ms,
            _ => 0,
        };
        Self { steps, setup_steps, last_advance }
    }

    fn whole(history: &History) -> Self {
        Self::of(history, history.len(), history.setup.steps)
    }
}

impl Playground {
    /// The next piece of the playground's stored text: what has changed since the last call, up to
    /// about `most_bytes`. It is empty once everything has been given.
    ///
    /// [`Self::restore`] opens the first piece or all of them joined, and [`Self::replay_steps`]
    /// takes each later one. The position is not part of the text.
    ///
    /// ```
    /// use pelscope::Playground;
    ///
    /// let (mut playground, client) = (Playground::default(), "main".into());
    /// playground.run(&client, "XADD orders 1-0 item mug")?;
    /// let mut text = playground.save_changes(usize::MAX);
    /// playground.undo();
    /// playground.run(&client, "XADD orders 1-0 item pen")?;
    /// text += &playground.save_changes(usize::MAX);
    ///
    /// let reopened = Playground::restore(&text)?;
    /// assert_eq!(reopened.save_branch(0), playground.save_branch(0));
    /// assert_eq!(reopened.save(), playground.save());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save_changes(&mut self, most_bytes: usize) -> String {
        let open = &self.branches[self.saving_branch];
        let mut writer =
            Writer::continuing(open.history.client_at(open.saved.map_or(0, |it| it.steps)));
        for index in 0..self.branches.len() {
            let branch = &self.branches[index];
            if branch.saved != Some(Saved::whole(&branch.history)) {
                self.write_branch(index, &mut writer, most_bytes);
                if writer.len() >= most_bytes {
                    return writer.finish();
                }
            }
        }
        // Opened whole, the text ends on the history that is current here.
        self.resume(self.current, &mut writer);
        writer.finish()
    }

    /// Declares that the text from which this was opened is saved, so that [`Self::save_changes`]
    /// gives only what follows it. Call it before anything else.
    pub fn assume_saved(&mut self) {
        self.saving_branch = self.current;
        self.branches
            .iter_mut()
            .for_each(|branch| branch.saved = Some(Saved::whole(&branch.history)));
    }

    fn write_branch(&mut self, index: usize, writer: &mut Writer, most_bytes: usize) {
        let saved = match self.branches[index].saved {
            Some(saved) => {
                self.resume(index, writer);
                saved
            }
            None => self.write_beginning(index, writer),
        };
        let branch = &mut self.branches[index];
        let history = &branch.history;
        let grown = Saved::of(history, saved.steps, 0).last_advance - saved.last_advance;
        if grown > 0 {
            writer.number(":tick", grown);
        }
        if history.setup.steps != saved.setup_steps {
            writer.number(":setup", history.setup.steps as u64);
        }
        let steps = history.write(writer, saved.steps..history.len(), most_bytes);
        branch.saved = Some(Saved::of(history, steps, history.setup.steps));
    }

    fn write_beginning(&mut self, index: usize, writer: &mut Writer) -> Saved {
        self.saving_branch = index;
        let branch = &self.branches[index];
        let history = &branch.history;
        let steps = branch.parent.map_or(0, |(_, steps)| steps);
        writer.assume_client(history.client_at(steps));
        if let Some((parent, _)) = branch.parent {
            writer
                .directive(":fork", &[parent.to_string().as_bytes(), steps.to_string().as_bytes()]);
            return Saved::of(history, steps, self.branches[parent].history.setup.steps.min(steps));
        }
        match index {
            0 => writer.number(":pelscope", FORMAT),
            _ => writer.directive(":fresh", &[]),
        }
        writer.header(history.start, &history.setup);
        Saved::of(history, 0, history.setup.steps)
    }

    fn resume(&mut self, index: usize, writer: &mut Writer) {
        if std::mem::replace(&mut self.saving_branch, index) != index {
            let branch = &self.branches[index];
            writer.number(":resume", index as u64);
            writer.assume_client(branch.history.client_at(branch.saved.map_or(0, |it| it.steps)));
        }
    }
}
