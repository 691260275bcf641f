//! Each file in `tutorials/` is a small, model-written case of a kind met in public tutorials.

use pelscope::Playground;
use pelscope::paste::Notice;

struct Pasted {
    playground: Playground,
    notices: Vec<Notice>,
}

/// Gives one playground each part of a file in turn.
fn paste(name: &str) -> Pasted {
    let path = format!("{}/tests/tutorials/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let mut pasted = Pasted { playground: Playground::default(), notices: Vec::new() };
    std::fs::read_to_string(path)
        .unwrap()
        .split("# ---- next paste ----\n")
        .for_each(|it| pasted.run(it));
    pasted
}

impl Pasted {
    fn run(&mut self, text: &str) {
        self.notices = self.playground.run_script(text, &"main".into()).unwrap().notices;
    }

    fn take_offer(&mut self, id: &str) {
        let mut offers = self.notices.iter().flat_map(|notice| &notice.note.suggestions);
        let script = offers.find(|offer| offer.id == id).expect(id).script.clone();
        self.run(&script);
    }

    fn replies(&mut self) -> Vec<String> {
        (0..self.playground.len())
            .map(|index| self.playground.step(index).unwrap().text())
            .collect()
    }

    fn last(&mut self) -> String {
        self.replies().pop().unwrap()
    }

    fn agreements(&mut self) -> Vec<bool> {
        let shown = |index| Some(self.playground.step(index)?.shown()?.agrees);
        (0..usize::from(u8::MAX)).filter_map(shown).collect()
    }

    fn told(&self) -> String {
        self.notices.iter().map(|notice| format!("{}\n", notice.note.text)).collect()
    }
}

#[test]
fn only_the_commands_run() {
    let one = "(integer) 1";
    for (name, replies) in [
        ("backtick-transcript", &["\"1-0\"", one][..]),
        ("bullet-joined", &["\"1-0\""]),
        ("client-code", &[]),
        ("cut-character", &["(integer) 0"]),
        ("hugo-shortcode", &["\"1-0\"", one]),
        ("mixed-prompts", &["\"1-0\"", one]),
        ("program-code", &["\"2-0\""]),
        ("prose-called-shell", &["\"6-0\""]),
        ("prose-sent", &["\"5-0\"", one]),
        ("syntax-line", &["\"3-0\"", one]),
    ] {
        let mut pasted = paste(name);
        assert_eq!(pasted.replies(), replies, "{name}");
        assert!(pasted.notices.iter().all(|notice| !notice.note.warning), "{}", pasted.told());
        assert!(!pasted.agreements().contains(&false), "{name}");
    }
    assert_eq!(
        paste("bullet-joined").playground.step(0).unwrap().action().line(),
        "XADD bells 1-0 tone low"
    );
    assert!(
        matches!(&paste("client-code").notices[..], [only] if only.note.text.contains("program code"))
    );
}

#[test]
fn a_quoted_line_is_cut_between_characters() {
    let mut pasted = paste("mixed-prompts");
    pasted.run(&format!("XDEL wines <{}>", "返".repeat(40)));
    assert!(pasted.told().contains("返…"), "{}", pasted.told());
}

#[test]
fn ids_and_variables_last_through_pastes_forks_and_saves() {
    assert_eq!(paste("across-pastes").last(), "(integer) 1");
    let mut pasted = paste("across-pastes");
    pasted.run("id=$(redis-cli XADD mail '*' to ann)");
    pasted.playground = Playground::restore(&pasted.playground.fork().save()).unwrap();
    pasted.run("redis-cli XDEL mail 1650000000123-0 \"$id\"");
    assert_eq!((pasted.last(), pasted.agreements()), ("(integer) 2".into(), vec![true; 3]));
}

#[test]
fn commands_inside_other_text_run_at_once_or_after_one_action() {
    assert_eq!(paste("inline-command").replies().len(), 3);
    let mut flattened = paste("flattened-block");
    assert!(flattened.told().contains("XADD bikes 1-0 dock 4; XLEN bikes"), "{}", flattened.told());
    flattened.take_offer("run");
    assert_eq!(flattened.replies(), ["\"1-0\"", "(integer) 1"]);
    flattened.run("redis-cli <<< \"XADD bikes 2-0 dock 5\"");
    assert!(flattened.notices[0].failed);
    flattened.take_offer("run");
    assert_eq!(flattened.last(), "\"2-0\"");
}

#[test]
fn one_action_builds_what_the_replies_show() {
    let mut pasted = paste("missing-state");
    assert_eq!(pasted.agreements(), [false, false]);
    pasted.take_offer("assume");
    assert_eq!(pasted.agreements(), [true, true]);
    assert!(
        pasted.replies().concat().contains("\"kim\"\n   3) (integer) 91000\n   4) (integer) 3")
    );

    let mut full = paste("full-in-console");
    full.take_offer("assume");
    full.run("XPENDING crops pickers - + 9 noa\nXLEN crops");
    assert!(
        full.replies()
            .concat()
            .ends_with("\"noa\"\n   3) (integer) 0\n   4) (integer) 1(integer) 2")
    );
}

#[test]
fn a_paste_that_collides_is_offered_a_fresh_start() {
    let mut pasted = paste("mixed-prompts");
    pasted.run("XADD wines 1-0 year 2005\nXLEN wines");
    pasted.take_offer("fresh");
    assert_eq!(pasted.replies(), ["\"1-0\"", "(integer) 1"]);
    assert_eq!(pasted.playground.overview().set_aside.len(), 1);
}

#[test]
fn the_clock_follows_the_paste() {
    let mut idle = paste("idle-not-advanced");
    assert_eq!(idle.playground.server().now(), 1_710_000_048_000);
    assert!(idle.told().contains("48s") && idle.last().contains("1-0"));
    assert_eq!(idle.agreements(), [true; 5]);

    let mut monitor = paste("monitor-clock");
    assert_eq!(monitor.playground.server().now(), 1_720_000_000_900);
    assert_eq!(monitor.last(), "(integer) 1");
    let last = monitor.playground.last_step().unwrap();
    assert_eq!(last.action().client().unwrap().label(), "10.0.0.3:4001");
}

#[test]
fn a_second_paste_wakes_a_reader() {
    let pasted = paste("lone-block");
    assert_eq!(pasted.playground.last_step().unwrap().outcome().woken.len(), 1);
}

#[test]
fn options_and_comments_are_read_as_their_authors_meant() {
    assert!(paste("resp3-flag").last().starts_with("1# \"tides\" =>"));
    assert!(paste("tight-comment").last().contains("1-0"));
    assert!(!paste("other-commands").replies().concat().contains("error"));
}

#[test]
fn a_mistake_is_explained() {
    for (name, words) in [("newer-redis", "8.10"), ("unhelpful-explanation", "after")] {
        let notes = paste(name).playground.last_step().unwrap().notes();
        assert!(notes.iter().any(|note| note.text.contains(words)), "{notes:?}");
    }
}

/// Each article is `=== `, the number of its commands and a name, and then its text.
fn articles() -> impl Iterator<Item = (usize, &'static str)> {
    include_str!("tutorials/articles.txt").split("=== ").skip(1).map(|article| {
        let (count, rest) = article.split_once(' ').unwrap();
        (count.parse().unwrap(), rest.split_once('\n').unwrap().1)
    })
}

#[test]
fn whole_articles_run_as_meant_at_once_or_after_one_action() {
    for (count, text) in articles() {
        let mut pasted = Pasted { playground: Playground::default(), notices: Vec::new() };
        pasted.run(text);
        let is_command = |step: pelscope::Step<'_>| step.action().client().is_some();
        let sent = (0..pasted.playground.len())
            .filter(|at| is_command(pasted.playground.step(*at).unwrap()));
        assert_eq!(sent.count(), count, "{text}");
        if pasted.told().contains("assumes") {
            pasted.take_offer("assume");
        }
        for index in 0..pasted.playground.len() {
            let step = pasted.playground.step(index).unwrap();
            assert!(step.shown().map_or(!step.failed(), |it| it.agrees), "{}\n{text}", step.text());
        }
    }
}

/// The engine's own transcript is the oracle: pasted at another time, every reply must agree.
#[test]
fn a_transcript_agrees_with_itself_on_another_clock() {
    for (_, text) in articles() {
        let mut author = Playground::new(1_600_000_000_000).unwrap();
        author.run_script(text, &"main".into()).unwrap();
        let mut transcript = String::new();
        for index in 0..author.len() {
            let step = author.step(index).unwrap();
            transcript += &format!("> {}\n{}\n", step.action().line(), step.text());
        }
        let mut pasted = Pasted { playground: Playground::default(), notices: Vec::new() };
        pasted.run(&transcript);
        assert_eq!(pasted.playground.len(), author.len(), "{transcript}");
        assert!(!pasted.agreements().contains(&false), "{transcript}");
    }
}

/// Articles with lines and bytes mixed up at random. `ROUNDS=N` makes a longer run.
#[test]
fn a_damaged_article_gives_a_history_that_steps_and_shares_alike() {
    let mut state = 7_u64;
    let mut pick = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let forms = [include_str!("pastes/shell.txt"), include_str!("pastes/transcripts.txt")];
    let lines: Vec<_> = articles().map(|it| it.1).chain(forms).flat_map(str::lines).collect();
    for _ in 0..std::env::var("ROUNDS").map_or(200, |rounds| rounds.parse().unwrap()) {
        let mut text: Vec<char> = Vec::new();
        for _ in 0..3 {
            let run = lines[pick(lines.len())..].iter().take(1 + pick(12));
            text.extend(run.flat_map(|line| line.chars().chain(['\n'])));
        }
        for _ in 0..pick(6) {
            let (at, from) = (pick(text.len()), pick(text.len()));
            text[at] = text[from];
        }
        let text = String::from_iter(text);
        let (mut whole, mut stepped) = (Playground::default(), Playground::default());
        let Ok(_) = whole.run_script(&text, &"main".into()) else { continue };
        assert_eq!(Playground::restore(&whole.save()).unwrap().save(), whole.save(), "{text}");

        let walk = pelscope::walkthrough::Walkthrough::new(&text, &stepped).unwrap();
        walk.go_to(&mut stepped, usize::MAX).unwrap();
        let commands = |playground: &Playground| {
            let lines = playground.save();
            lines.lines().filter(|line| !line.starts_with(':')).collect::<Vec<_>>().join("\n")
        };
        assert_eq!(commands(&stepped), commands(&whole), "{text}");

        let mut shared = Playground::default();
        shared.run_script(&whole.example_script(), &"main".into()).unwrap();
        assert_eq!(commands(&shared), commands(&whole), "{text}");
    }
}
