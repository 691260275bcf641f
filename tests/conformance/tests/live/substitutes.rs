//! What explanations offer and say on a server that lacks a command is true on that server.

use pelscope::{Playground, Start};
use pelscope_conformance::live::Redis;
use pelscope_conformance::{Script, Wire};
use pelscope_redis::{Capability, Release};

const GROUPS: [&str; 2] = ["g", "h"];

fn lacking(capability: Capability) -> impl Iterator<Item = Redis> {
    Release::ALL.into_iter().filter(move |release| !release.has(capability)).map(Redis::of)
}

/// The script that the explanation of `command` offers.
fn offered(release: Release, set_up: &str, command: &str) -> Option<String> {
    let mut playground = Playground::starting(Start { release, ..Start::default() }).unwrap();
    playground.run_script(set_up, &"main".into()).unwrap();
    playground.run(&"main".into(), command).unwrap();
    let step = playground.last_step().unwrap();
    assert!(step.failed(), "{} accepts {command}", release.title());
    let mut offers =
        step.facts().iter().flat_map(|fact| step.suggestions(fact)).collect::<Vec<_>>();
    offers.retain(|offer| offer.id == "substitute");
    offers.pop().map(|offer| offer.script)
}

/// The real server's replies to `script` after `set_up`. None of them may be an error.
fn replies(redis: &mut Redis, set_up: &str, script: &str) -> Vec<String> {
    let steps = redis.play(&Script::parse(&format!("{set_up}\n{script}")), &[]);
    let own = steps[Script::parse(set_up).inputs.len()..].iter().flatten();
    let replies: Vec<_> = own.map(|answer| Wire::parse(&answer.wire).to_string()).collect();
    assert!(!replies.iter().any(|reply| reply.starts_with('-')), "{script}: {replies:?}");
    replies
}

fn first_items(list: &Wire) -> Vec<String> {
    list.items().iter().map(|row| row.items()[0].to_string()).collect()
}

fn entries(redis: &mut Redis) -> Vec<String> {
    first_items(&redis.ask(&["XRANGE", "s", "-", "+"]))
}

/// The entries, and each group's pending IDs with their delivery counts.
fn state(redis: &mut Redis) -> Vec<String> {
    let mut state = entries(redis);
    for group in GROUPS {
        let pending = redis.ask(&["XPENDING", "s", group, "-", "+", "99"]);
        let rows = pending.items().iter().map(Wire::items);
        state.extend(rows.map(|row| format!("{group} {} {}", row[0], row[3])));
    }
    state
}

/// Six entries, which two groups have read, acknowledged and claimed in part.
fn random_set_up(random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<_> = (1..=6).map(|id| format!("XADD s {id} f v")).collect();
    for group in GROUPS {
        lines.push(format!("XGROUP CREATE s {group} 0"));
        lines.push(format!("XREADGROUP GROUP {group} al COUNT {} STREAMS s >", random.u8(3..7)));
        for id in 1..=6 {
            match random.u8(..4) {
                0 | 1 => lines.push(format!("XACK s {group} {id}")),
                2 => lines.push(format!("XCLAIM s {group} bo 0 {id}")),
                _ => {}
            }
        }
    }
    lines.join("\n")
}

/// Each command, with random IDs in place of `?`, leaves the state that it leaves on Redis 8.8.
fn assert_same_state(capability: Capability, commands: &[&str], check: fn(&mut Redis, &mut Redis)) {
    let (mut newest, mut random) = (Redis::start(), fastrand::Rng::with_seed(1));
    for mut older in lacking(capability) {
        let mut offers = 0;
        for command in commands.iter().cycle().take(40) {
            let set_up = random_set_up(&mut random);
            let mut ids: Vec<_> = (1..8).map(|id| id.to_string()).collect();
            random.shuffle(&mut ids);
            let id = |word| if word == "?" { ids.remove(0) } else { String::from(word) };
            let command = command.split(' ').map(id).collect::<Vec<_>>().join(" ");
            // Where nothing is offered, the command would have changed nothing.
            let script = offered(older.release(), &set_up, &command);
            offers += usize::from(script.is_some());
            println!("{}\n{set_up}\n{command}\n{script:?}", older.release().title());
            replies(&mut newest, &set_up, &command);
            replies(&mut older, &set_up, &script.unwrap_or_default());
            check(&mut newest, &mut older);
        }
        assert!(offers >= 10, "only {offers} offers");
    }
}

#[test]
fn xclaim_leaves_the_counts_of_xnack_and_lets_the_next_claim_take_the_same_entries() {
    let commands = [
        "XNACK s g SILENT IDS 2 ? ?",
        "XNACK s g FAIL IDS 2 ? ?",
        "XNACK s g FAIL IDS 2 ? ? RETRYCOUNT 7",
    ];
    assert_same_state(Capability::Nack, &commands, |newest, older| {
        assert_eq!(state(newest), state(older));
        let sweep = ["XAUTOCLAIM", "s", "g", "cy", "60000", "0", "JUSTID"];
        assert_eq!(newest.ask(&sweep), older.ask(&sweep));
    });
}

#[test]
fn xack_and_xdel_leave_the_state_of_xackdel_and_xdelex() {
    let commands = [
        "XACKDEL s g IDS 2 ? ?",
        "XACKDEL s g DELREF IDS 2 ? ?",
        "XACKDEL s g ACKED IDS 2 ? ?",
        "XDELEX s KEEPREF IDS 2 ? ?",
        "XDELEX s DELREF IDS 2 ? ?",
        "XDELEX s ACKED IDS 2 ? ?",
        "XTRIM s MAXLEN ? KEEPREF",
        "XADD s KEEPREF MINID ? 9 f v",
    ];
    assert_same_state(Capability::DeletionPolicies, &commands, |newest, older| {
        assert_eq!(state(newest), state(older));
    });
}

#[test]
fn a_trim_by_minid_keeps_all_that_acked_keeps_from_the_same_first_entry() {
    let commands = ["XTRIM s MAXLEN 0 ACKED", "XTRIM s MINID ? ACKED", "XTRIM s MAXLEN ? ACKED"];
    assert_same_state(Capability::DeletionPolicies, &commands, |newest, older| {
        let (kept_by_acked, kept) = (entries(newest), entries(older));
        assert!(kept_by_acked.iter().all(|id| kept.contains(id)));
        assert_eq!(kept_by_acked.first(), kept.first());
    });
}

#[test]
fn xautoclaim_and_a_read_deliver_what_claim_delivers() {
    let commands = [
        "XREADGROUP GROUP g cy CLAIM 0 STREAMS s >",
        "XREADGROUP GROUP g cy CLAIM 60000 COUNT 2 STREAMS s >",
    ];
    assert_same_state(Capability::ClaimRead, &commands, |newest, older| {
        assert_eq!(state(newest), state(older));
        let owned = ["XPENDING", "s", "g", "-", "+", "99", "cy"];
        assert_eq!(newest.ask(&owned), older.ask(&owned));
    });
}

const READ_BY_AL: &str = "XADD s 1 f v\nXADD s 2 f v\nXADD s 3 f v
    XGROUP CREATE s g 0\nXREADGROUP GROUP g al STREAMS s >";

/// The replies to `then`, after `command` on Redis 8.8 and after its substitute on each other server.
fn assert_differs(
    capability: Capability,
    set_up: &str,
    command: &str,
    then: &str,
    expected: [&str; 2],
) {
    let last = |redis: &mut Redis, script: &str| {
        replies(redis, set_up, &format!("{script}\n{then}")).pop().unwrap()
    };
    assert_eq!(last(&mut Redis::start(), command), expected[0]);
    for mut older in lacking(capability) {
        let script = offered(older.release(), set_up, command).unwrap();
        assert_eq!(last(&mut older, &script), expected[1], "{}", older.release().title());
    }
}

#[test]
fn unlike_xnack_xclaim_leaves_an_owner_who_can_read_the_entry_again() {
    let reread = "XREADGROUP GROUP g al COUNT 1 STREAMS s 0";
    let expected = [r#"[["s", [["2-0", ["f", "v"]]]]]"#, r#"[["s", [["1-0", ["f", "v"]]]]]"#];
    assert_differs(Capability::Nack, READ_BY_AL, "XNACK s g FAIL IDS 1 1", reread, expected);
}

#[test]
fn the_count_that_stands_for_fatal_stays_high_after_another_claim() {
    let then = "XAUTOCLAIM s g bo 60000 0\nXPENDING s g 1 1 1";
    let expected =
        [r#"[["1-0", "bo", :0, :9223372036854775807]]"#, r#"[["1-0", "bo", :0, :1000000001]]"#];
    assert_differs(Capability::Nack, READ_BY_AL, "XNACK s g FATAL IDS 1 1", then, expected);
}

#[test]
fn unlike_acked_minid_keeps_the_finished_entries_after_an_unfinished_one() {
    let set_up = format!("{READ_BY_AL}\nXACK s g 1 3");
    let trim = "XTRIM s MAXLEN 0 ACKED";
    assert_differs(Capability::DeletionPolicies, &set_up, trim, "XLEN s", [":1", ":2"]);
}

#[test]
fn unlike_acked_xdel_misses_a_group_that_changed_after_the_check() {
    let command = "XACKDEL s g ACKED IDS 1 1";
    let later = format!("{READ_BY_AL}\nXGROUP CREATE s h 0");
    assert_eq!(replies(&mut Redis::start(), &later, command), ["[:2]"]);
    for mut older in lacking(Capability::DeletionPolicies) {
        let script = offered(older.release(), READ_BY_AL, command).unwrap();
        assert_eq!(replies(&mut older, &later, &script).pop().unwrap(), "[:1, :1]");
    }
}

#[test]
fn unlike_claim_xautoclaim_goes_in_id_order_and_drops_dangling_entries() {
    let read = "XREADGROUP GROUP g cy COUNT 1 CLAIM 0 STREAMS s >";
    let set_up = format!("{READ_BY_AL}\nXCLAIM s g bo 0 1");
    let expected = [r#"[["2-0", "cy", :0, :2]]"#, r#"[["1-0", "cy", :0, :3]]"#];
    assert_differs(Capability::ClaimRead, &set_up, read, "XPENDING s g - + 9 cy", expected);

    let set_up = format!("{READ_BY_AL}\nXDEL s 1");
    let expected = [r#"[["1-0", "al", :0, :1]]"#, "[]"];
    assert_differs(Capability::ClaimRead, &set_up, read, "XPENDING s g 1 1 9", expected);
}

#[test]
fn xrevrange_gives_the_entry_of_xread_plus() {
    let (read, entry) = ("XREAD STREAMS s +", r#"[["3-0", ["f", "v"]]]"#);
    let expected = [&format!(r#"[["s", {entry}]]"#), entry];
    assert_differs(Capability::ReadNewest, READ_BY_AL, read, "", expected);
}

#[test]
fn unlike_claim_xautoclaim_gives_no_delivery_counts() {
    let claimed = |redis: &mut Redis, script| replies(redis, READ_BY_AL, script).remove(0);
    let read = "XREADGROUP GROUP g cy COUNT 1 CLAIM 0 STREAMS s >";
    assert_eq!(claimed(&mut Redis::start(), read), r#"[["s", [["1-0", ["f", "v"], :0, :1]]]]"#);
    for mut older in lacking(Capability::ClaimRead) {
        let reply = claimed(&mut older, "XAUTOCLAIM s g cy 0 0 COUNT 1");
        assert_eq!(reply, r#"["2-0", [["1-0", ["f", "v"]]], []]"#);
    }
}

#[test]
fn xautoclaim_and_xrevrange_answer_at_once_where_the_reads_wait() {
    let cases = [
        (
            Capability::ClaimRead,
            "XREADGROUP GROUP g cy BLOCK 0 CLAIM 9000 STREAMS s >",
            "XAUTOCLAIM s g cy 9000 0",
        ),
        (Capability::ReadNewest, "XREAD BLOCK 0 STREAMS empty +", "XREVRANGE empty + - COUNT 1"),
    ];
    for (capability, read, substitute) in cases {
        assert_eq!(replies(&mut Redis::start(), READ_BY_AL, read).len(), 0, "{read}");
        for mut older in lacking(capability) {
            assert_eq!(replies(&mut older, READ_BY_AL, substitute).len(), 1, "{substitute}");
        }
    }
}

#[test]
fn without_idempotence_a_retry_adds_the_entry_twice() {
    let length = |redis: &mut Redis, add| replies(redis, &format!("{add}\n{add}"), "XLEN s");
    assert_eq!(length(&mut Redis::start(), "XADD s IDMP p m * f v"), [":1"]);
    for mut older in lacking(Capability::Idempotence) {
        assert_eq!(length(&mut older, "XADD s * f v"), [":2"]);
    }
}
