//! One entry's life.

use pelscope_redis::Id;
use pelscope_redis::event::PendingReason;

use super::{Cause, Life, MOMENTS_SHOWN, Moment, OtherCause};
use crate::Playground;
use crate::ledger::{Mark, When};
use crate::phrases::name;

impl Playground {
    /// In the stream, and then in each group.
    pub fn life(&self, key: &[u8], id: Id) -> Option<Vec<Life>> {
        let both = self.both(key)?;
        let row = both.ledger.rows.get(&id)?;
        let mut moments = vec![moment(row.added, self.catalogue().say("life.added", &[]))];
        if !row.is_live() {
            moments.push(moment(row.gone, self.catalogue().say("life.deleted", &[])));
        }
        let mut lives = vec![Life { group: None, standing: None, moments, earlier: 0 }];
        for (name, _, ledger) in both.groups() {
            let (earlier, marks) = ledger.latest_marks(id, MOMENTS_SHOWN);
            lives.push(Life {
                group: Some(name.clone()),
                standing: Some(ledger.standing(id, row.is_live())),
                moments: marks.map(|mark| moment(mark.when, self.describe(mark))).collect(),
                earlier: earlier as u32,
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
                PendingReason::DroppedByDelref => "life.dropped-delref",
                PendingReason::DroppedWithConsumer => "life.dropped-consumer",
                PendingReason::DroppedByClaim => "life.dropped-claim",
            },
            Cause::Other(OtherCause::NoAck) => "life.noack",
            Cause::Other(OtherCause::Added) => "life.added",
            Cause::Other(OtherCause::Deleted) => "life.missed",
        };
        let who = name(mark.consumer.as_deref().unwrap_or_default());
        let count = self.catalogue().deliveries(mark.deliveries);
        self.catalogue().say(sentence, &[("who", &who), ("after", &count)])
    }
}

fn moment(when: When, text: String) -> Moment {
    Moment { position: when.position, at: when.at as f64, text }
}
