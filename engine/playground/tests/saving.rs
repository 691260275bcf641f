//! A piece of work, saved in parts as it changes, opens with every history that it had.

use pelscope::Playground;
use pelscope::redis::Release;

/// Every history, the current one first, and those that the page would offer to bring back.
fn picture(playground: &Playground) -> (Vec<String>, Vec<String>) {
    let all = (0..).map_while(|branch| playground.save_branch(branch));
    let offered = playground.overview().set_aside.into_iter().map(|it| it.branch as usize);
    let offered =
        offered.chain([playground.branch()]).filter_map(|branch| playground.save_branch(branch));
    ([playground.save()].into_iter().chain(all).collect(), offered.collect())
}

fn change(playground: &mut Playground, random: &mut fastrand::Rng, mark: usize) {
    let client = ["main", "b c"][random.usize(..2)].into();
    let type_into = |playground: &mut Playground| {
        playground.run(&client, &format!("XADD s * n mark{mark}x")).unwrap()
    };
    match random.u32(..14) {
        0 => playground.seek(random.usize(..=playground.len())),
        1 => drop(playground.undo()),
        2 => drop(playground.bring_back(random.usize(..6))),
        3 | 4 => playground.tick(100).unwrap(),
        5 => playground.reset(),
        6 => drop(playground.change_server(Release::ALL[random.usize(..6)]).unwrap()),
        7 => playground.end_setup(),
        choice @ (8 | 9) => {
            let mut column =
                playground.fork_at(playground.branch(), random.usize(..=playground.len())).unwrap();
            type_into(&mut column);
            if choice == 8 { playground.adopt(&column) } else { playground.set_aside(&column) }
        }
        _ => type_into(playground),
    }
}

fn reopen(parts: &[String]) -> Playground {
    let mut playground = Playground::restore(&parts[0]).unwrap();
    parts[1..].iter().for_each(|part| playground.replay_steps(part).unwrap());
    playground.assume_saved();
    playground
}

#[test]
fn saved_parts_open_as_the_same_histories_and_every_command_can_be_reached() {
    for seed in 0..300 {
        let (mut random, mut playground) = (fastrand::Rng::with_seed(seed), Playground::default());
        let mut parts = Vec::new();
        for mark in 0..40 {
            change(&mut playground, &mut random, mark);
            if random.bool() {
                continue;
            }
            let most_bytes = [80, usize::MAX][random.usize(..2)];
            parts.extend(
                std::iter::repeat_with(|| playground.save_changes(most_bytes))
                    .take_while(|part| !part.is_empty()),
            );
            let (reopened, text) = (reopen(&parts), parts.concat());
            let (all, offered) = picture(&reopened);
            assert_eq!(all, picture(&playground).0, "seed {seed}:\n{text}");
            assert_eq!(
                all,
                picture(&Playground::restore(&text).unwrap()).0,
                "seed {seed}:\n{text}"
            );
            for mark in
                (0..=mark).map(|mark| format!("mark{mark}x")).filter(|mark| text.contains(mark))
            {
                assert!(offered.concat().contains(&mark), "seed {seed} hides {mark}:\n{text}");
            }
            if random.bool() {
                playground = reopened;
            }
        }
    }
}

#[test]
fn a_history_that_could_not_be_opened_again_is_refused() {
    // Each of these bytes is stored as four.
    let value = vec![0xff; 15 << 20];
    let words = [&b"ECHO"[..], &value].into_iter().collect();
    let (mut playground, client) = (Playground::default(), "main".into());
    let results: Vec<_> = (0..5).map(|_| playground.command(&client, &words)).collect();
    assert_eq!(results[3..], [Ok(()), Err(pelscope::limits::Limit::Saved)]);
    assert_eq!(playground.len(), 4);
}
