//! What the views show of entries' standings, moves and lives.

use pelscope::Playground;
use pelscope::redis::Id;
use pelscope::view::Standing::{self, *};
use pelscope::view::Window;

const ALL: Window = Window { offset: 0, limit: 100 };
const FIRST: Id = Id { ms: 1, seq: 0 };

/// Groups `a` and `b` have both read 1-0.
fn after(script: &str) -> Playground {
    let mut playground = Playground::default();
    let set_up = "XADD s 1 n 1\nXGROUP CREATE s a 0\nXGROUP CREATE s b 0
        XREADGROUP GROUP a ann STREAMS s >\nXREADGROUP GROUP b ben STREAMS s >";
    playground.run_script(&format!("{set_up}\n{script}"), &"main".into()).unwrap();
    playground
}

fn standings(playground: &Playground, row: usize) -> Vec<Standing> {
    playground.rows(b"s", ALL).unwrap()[row].cells.iter().map(|cell| cell.standing).collect()
}

#[test]
fn the_three_policies_each_look_different() {
    for (policy, other, moves, deleted, kept) in
        [("KEEPREF", Dangling, 1, 1, 0), ("DELREF", Dropped, 1, 1, 0), ("ACKED", Pending, 0, 0, 1)]
    {
        let playground = after(&format!("XACKDEL s a {policy} IDS 1 1"));
        assert_eq!(standings(&playground, 0), [Acknowledged, other]);
        let [a, b] = &playground.transitions()[..] else { panic!("both groups are touched") };
        assert_eq!((a.moves[0].from, a.moves[0].to), (Some(Pending), Acknowledged));
        assert_eq!((a.deleted, a.kept, b.moves.len(), b.holds), (deleted, kept, moves, kept == 1));
    }
}

#[test]
fn the_ways_of_not_being_pending_are_told_apart() {
    let playground = after(
        "XADD s 2 n 2\nXGROUP CREATE s c $\nXREADGROUP GROUP a ann NOACK STREAMS s >
         XADD s 3 n 3\nXDEL s 3\nXACK s a 1\nXGROUP DELCONSUMER s b ben",
    );
    assert_eq!(standings(&playground, 0), [Acknowledged, Dropped, Skipped]);
    assert_eq!(standings(&playground, 1), [NoAck, Unread, Skipped]);
    assert_eq!(standings(&playground, 2), [Missed; 3]);
}

#[test]
fn standings_follow_the_key_and_the_cursor() {
    assert_eq!(standings(&after("XACK s a 1\nXGROUP SETID s a 0"), 0), [Unread, Pending]);
    assert_eq!(standings(&after("XACK s a 1\nRENAME s t\nRENAME t s"), 0), [Acknowledged, Pending]);
    assert_eq!(standings(&after("XGROUP DESTROY s a\nXGROUP CREATE s a $"), 0), [Skipped, Pending]);
    assert_eq!(standings(&after("DEL s\nXADD s 1 n 1\nXGROUP CREATE s a 0"), 0), [Unread]);
    assert_eq!(standings(&after("XTRIM s MAXLEN 0\nXSETID s 0-1\nXADD s 1 n 2"), 0), [Pending; 2]);
}

#[test]
fn released_entries_show_their_place_in_line() {
    let playground = after("XADD s 2 n 2\nXNACK s a FATAL IDS 2 2 1 FORCE");
    let rows = playground.pending(b"s", b"a", ALL).unwrap();
    let shown: Vec<_> = rows.iter().map(|row| (row.place, row.maxed, row.idle)).collect();
    assert_eq!(shown, [(Some(2), true, None), (Some(1), true, None)]);
    assert_eq!(playground.stream(b"s").unwrap().groups[0].tally.released, 2);
}

#[test]
fn a_life_has_times_and_counts() {
    let playground = after(":advance 5s\nXNACK s a SILENT IDS 1 1\nXCLAIM s a cy 0 1\nXACK s a 1");
    let life = &playground.life(b"s", FIRST).unwrap()[1];
    let start = playground.start().now as f64;
    let told: Vec<_> =
        life.moments.iter().map(|m| format!("{} {}", m.at - start, m.text)).collect();
    assert_eq!(
        told,
        [
            "0 Delivered to ann (deliveries 1)",
            "5000 Released with SILENT (deliveries 0)",
            "5000 Claimed by cy (deliveries 1)",
            "5000 Acknowledged (deliveries 1)",
        ]
    );
}

#[test]
fn every_row_action_acts_on_its_row_whatever_the_names() {
    let playground = after(
        r##"XADD "# \xff" 1 n 1
        XGROUP CREATE "# \xff" "$x 'y" 0
        XREADGROUP GROUP "$x 'y" "" STREAMS "# \xff" >"##,
    );
    let actions = playground.actions(b"# \xff", b"$x 'y", FIRST).concat();
    assert_eq!(actions.len(), 8);
    for action in actions {
        let mut trial = playground.fork();
        trial.run_script(&action.script, &"main".into()).unwrap();
        assert_eq!(trial.transitions()[0].moves[0].first, FIRST, "{}", action.script);
    }
}

#[test]
fn the_log_shows_the_very_start_of_a_long_reply() {
    let adds: String = (2..1200).map(|n| format!("XADD s {n} n {n}\n")).collect();
    let reads = "XREAD STREAMS s 0\nXINFO STREAM s FULL COUNT 0\nXPENDING s a - + 2000";
    let mut playground =
        after(&format!("{adds}XREADGROUP GROUP a ann STREAMS s >\n{reads}\nHELLO 3\n{reads}"));
    for back in [1, 2, 3, 5, 6, 7] {
        let offset = playground.len() - back;
        let shown = playground.log(Window { offset, limit: 1 }).remove(0).reply;
        let whole = playground.step(offset).unwrap().text();
        assert!(shown.cut);
        assert!(shown.text.lines().eq(whole.lines().take(200)));
    }
}
