//! One entry's life.

use pelscope_redis::Id;
use pelscope_redis::event::PendingReason;

use super::{Cause, Life, MOMENTS_SHOWN, Moment, OtherCause, Standing};
use crate::base::phrases::name;
use crate::history::Playground;
use crate::history::ledger::{Mark, When};

impl Playground {
    /// In the stream, and then in each group.
    pub fn life(&self, key: &[u8], id: Id) -> Option<Vec<Life>> {
        let recorded = self.recorded_stream(key)?;
        let row = recorded.ledger.rows.get(&id)?;
        let say = |when, key| moment(when, self.catalogue().say(key, &[]));
        let is_loaded = |when: When| {
            self.setup().loaded.is_some() && when.position.get() as usize <= self.setup().steps
        };
        let moments = match row.gone {
            Some(gone) if is_loaded(gone) => vec![say(gone, "life.absent")],
            gone => {
                let first = say(
                    row.added,
                    if is_loaded(row.added) { "life.present" } else { "life.added" },
                );
                [first].into_iter().chain(gone.map(|gone| say(gone, "life.deleted"))).collect()
            }
        };
        let mut lives = vec![Life { group: None, standing: None, moments, earlier: 0 }];
        for (name, _, ledger) in recorded.groups() {
            let (standing, marks) = (ledger.standing(id, row), ledger.marks_of(id));
            let earlier = marks.len().saturating_sub(MOMENTS_SHOWN) as u32;
            let mut moments: Vec<_> = marks
                .take(MOMENTS_SHOWN)
                .map(|mark| moment(mark.when, self.describe(mark)))
                .collect();
            moments.reverse();
            let missed = row.gone.filter(|gone| standing == Standing::Missed && !is_loaded(*gone));
            moments.extend(missed.map(|gone| say(gone, "life.missed")));
            lives.push(Life {
                group: Some(name.clone()),
                standing: Some(standing),
                moments,
                earlier,
            });
        }
        Some(lives)
    }

    fn describe(&self, mark: &Mark) -> String {
        let sentence = match mark.cause {
            Cause::Record(reason) => match reason {
                PendingReason::Delivered => "life.delivered",
                PendingReason::Reread => "life.reread",
                PendingReason::Claimed | PendingReason::ClaimedJustId => "life.claimed",
                PendingReason::Silent => "life.silent",
                PendingReason::Fail => "life.fail",
                PendingReason::Fatal => "life.fatal",
                PendingReason::RetryCount => "life.retrycount",
                PendingReason::Acknowledged => "life.acknowledged",
                PendingReason::Dangled => "life.dangled",
                PendingReason::Restored => "life.restored",
                PendingReason::DroppedByDelref => "life.dropped-delref",
                PendingReason::DroppedWithConsumer => "life.dropped-consumer",
                PendingReason::DroppedByClaim => "life.dropped-claim",
            },
            Cause::Other(OtherCause::NoAck) => "life.noack",
            // The other causes leave no mark.
            Cause::Other(_) => "life.loaded",
        };
        let who = name(mark.consumer.as_deref().unwrap_or_default());
        let count = self.catalogue().deliveries(mark.deliveries);
        self.catalogue().say(sentence, &[("who", &who), ("after", &count)])
    }
}

fn moment(when: When, text: String) -> Moment {
    Moment { position: when.position.get(), at: when.at as f64, text }
}
