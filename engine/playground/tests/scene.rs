//! The scene's piles and a PEL's searches, judged by the plain tables on seeded histories.

use pelscope::Playground;
use pelscope::view::Standing::{self, *};
use pelscope::view::{PendingColumn, PendingQuery, PendingRow, Pile, PileKind, Window};

const ALL: Window = Window { offset: 0, limit: usize::MAX };

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

fn run(playground: &mut Playground, script: &str) {
    playground.run_script(script, &"main".into()).unwrap();
}

/// Calls `check` after each step of a few random histories of the stream `s`.
fn for_each_state(mut check: impl FnMut(&Playground, &mut Dice)) {
    for seed in 0..30 {
        let (mut dice, mut playground, mut added) = (Dice(seed), Playground::default(), 0);
        run(&mut playground, "XGROUP CREATE s a 0 MKSTREAM\nXGROUP CREATE s b 0");
        for _ in 0..80 {
            let (group, who) = (dice.pick(&["a", "b"]), dice.pick(&["ann", "ben", "bea"]));
            let (id, policy) = (dice.below(added + 1), dice.pick(&["KEEPREF", "DELREF", "ACKED"]));
            let line = match dice.below(20) {
                0..5 => {
                    added += 1;
                    format!("XADD s {added} n v{added}")
                }
                5..9 => format!("XREADGROUP GROUP {group} {who} COUNT 3 STREAMS s >"),
                9 => format!("XREADGROUP GROUP {group} {who} COUNT 1 NOACK STREAMS s >"),
                10 => format!("XACK s {group} {id}"),
                11 | 12 => {
                    format!(
                        "XNACK s {group} {} IDS 1 {id}",
                        dice.pick(&["SILENT", "FAIL", "FATAL"])
                    )
                }
                13 | 14 => format!("XCLAIM s {group} {who} 0 {id}"),
                15 => format!("XACKDEL s {group} {policy} IDS 1 {id}"),
                16 => format!("XDELEX s {policy} IDS 1 {id}"),
                17 => format!("XGROUP SETID s {group} {id}"),
                18 if seed % 2 == 0 => format!("XGROUP DELCONSUMER s {group} {who}"),
                _ => ":advance 1s".into(),
            };
            run(&mut playground, &line);
            check(&playground, &mut dice);
        }
    }
}

#[test]
fn each_pile_holds_what_the_tables_put_there() {
    for_each_state(|playground, _| {
        let rows = playground.rows(b"s", ALL).unwrap();
        for (column, lane) in playground.scene(b"s", ALL).unwrap().lanes.iter().enumerate() {
            let pel = playground.pending(b"s", &lane.group, ALL).unwrap();
            let standing_in = |standings: [Standing; 2]| {
                let rows =
                    rows.iter().filter(|row| standings.contains(&row.cells[column].standing));
                rows.map(|row| row.id).collect::<Vec<_>>()
            };
            for pile in &lane.piles {
                let expected = match pile.kind {
                    PileKind::Finished => standing_in([Acknowledged, NoAck]),
                    PileKind::Lost => standing_in([Dropped, Missed]),
                    _ => {
                        pel.iter().filter(|it| it.owner == pile.consumer).map(|it| it.id).collect()
                    }
                };
                assert_eq!(pile.total as usize, expected.len(), "{pile:?}");
                assert!(expected.len() > 4 || pile.cards.len() == expected.len(), "{pile:?}");
                assert!(pile.cards.iter().all(|card| expected.contains(&card.id)), "{pile:?}");
                assert!(pile.left.iter().all(|id| !expected.contains(id)), "{pile:?}");
            }
        }
    });
}

#[test]
fn a_large_stream_shows_counts_and_the_card_that_moved() {
    let mut playground = Playground::default();
    let adds = (1..=5000).map(|n| format!("XADD s {n} n {n}\n"));
    let reads = (0..40).map(|n| format!("XREADGROUP GROUP a c{n} COUNT 100 STREAMS s >\n"));
    run(&mut playground, "XGROUP CREATE s a 0 MKSTREAM");
    run(&mut playground, &adds.chain(reads).collect::<String>());
    run(&mut playground, "XTRIM s MINID 4701\nXNACK s a SILENT IDS 1 3950");
    let scene = playground.scene(b"s", Window { offset: 0, limit: 6 }).unwrap();
    let piles = &scene.lanes[0].piles;
    let summary = |pile: &Pile| (pile.total, pile.cards.len(), pile.left.len());
    let (held, others) = piles.split_at(4);
    assert_eq!(held.iter().map(summary).min(), Some((99, 0, 1)));
    assert_eq!(others.iter().map(summary).collect::<Vec<_>>(), [(1, 1, 0), (0, 0, 0), (700, 0, 0)]);
    let card = &others[0].cards[0];
    assert_eq!(
        (card.deliveries_before.as_deref(), card.deliveries.as_deref()),
        (Some("1"), Some("0"))
    );
}

fn random_query(dice: &mut Dice) -> PendingQuery {
    use PendingColumn as By;
    PendingQuery {
        owner: dice.pick(&["", "", "be", "n"]).into(),
        min_idle: dice.pick(&[None, None, Some(1000.0)]),
        min_deliveries: dice.pick(&[None, None, Some(2.0)]),
        standing: dice.pick(&[None, None, Some(Pending), Some(Released), Some(Dangling)]),
        from: dice.pick(&["", "", "3", " 4-1 "]).into(),
        to: dice.pick(&["", "", "9"]).into(),
        sort: dice.pick(&[By::Id, By::Owner, By::Idle, By::Deliveries, By::Standing]),
        descending: dice.pick(&[false, true]),
    }
}

/// The slow way: every row of the plain table, filtered and sorted.
fn expected_rows(playground: &Playground, query: &PendingQuery) -> Vec<PendingRow> {
    let deliveries = |row: &PendingRow| row.deliveries.parse::<u64>().unwrap();
    let idle = |row: &PendingRow| row.idle.unwrap_or(f64::MAX);
    let mut rows = playground.pending(b"s", b"a", ALL).unwrap();
    rows.retain(|row| {
        let least = match query.from.trim() {
            "3" => 3,
            "4-1" => 5,
            _ => 0,
        };
        let has_standing = match query.standing {
            Some(Pending) => row.owner.is_some() && !row.dangling,
            Some(Released) => row.owner.is_none(),
            Some(_) => row.dangling,
            None => true,
        };
        has_standing
            && (least..=query.to.parse().unwrap_or(u64::MAX)).contains(&row.id.ms)
            && row.owner.clone().unwrap_or_default().label().contains(&query.owner)
            && idle(row) >= query.min_idle.unwrap_or(0.0)
            && deliveries(row) as f64 >= query.min_deliveries.unwrap_or(0.0)
    });
    let standing = |row: &PendingRow| (row.dangling, !row.dangling && row.owner.is_none());
    rows.sort_by(|a, b| {
        let order = match query.sort {
            PendingColumn::Id => a.id.cmp(&b.id),
            PendingColumn::Owner => a.owner.cmp(&b.owner),
            PendingColumn::Idle => idle(a).total_cmp(&idle(b)),
            PendingColumn::Deliveries => deliveries(a).cmp(&deliveries(b)),
            PendingColumn::Standing => standing(a).cmp(&standing(b)),
        };
        if query.descending { order.reverse() } else { order }
    });
    rows
}

#[test]
fn a_search_gives_a_window_of_the_filtered_and_sorted_table() {
    for_each_state(|playground, dice| {
        let query = random_query(dice);
        let window = Window { offset: dice.below(3), limit: 1 + dice.below(4) };
        let expected = expected_rows(playground, &query);
        let found = playground.search_pending(b"s", b"a", &query, window).unwrap();
        assert_eq!(found.total as usize, expected.len(), "{query:?}");
        let in_window = expected.iter().skip(window.offset).take(window.limit);
        assert!(found.rows.iter().eq(in_window), "{query:?}");
    });
}

#[test]
fn an_action_on_the_matches_changes_them_and_no_other_row() {
    for_each_state(|playground, dice| {
        let query = random_query(dice);
        let action = dice.pick(&["XACK", "XNACK FAIL", "XCLAIM", "XACKDEL DELREF"]);
        let mut expected: Vec<_> =
            expected_rows(playground, &query).iter().map(|it| it.id).collect();
        expected.sort();
        let Some(script) = playground.act_on_matches(b"s", b"a", &query, action) else {
            return assert_eq!(expected, []);
        };
        let mut trial = playground.fork();
        run(&mut trial, &script);
        let rows = trial.rows(b"s", ALL).unwrap();
        let changed = rows.iter().filter(|row| row.cells[0].touched).map(|row| row.id);
        assert_eq!(changed.collect::<Vec<_>>(), expected, "{script}");
    });
}
