use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use jobserver::Client;
use ncpu_compile::Jobs;

#[test]
fn results_keep_their_order_and_a_failure_stops_the_rest() {
    let (jobs, items) = (Jobs::on_all_cores(), Vec::from_iter(0..10_000));
    assert_eq!(jobs.map(&items, |item| Ok::<_, ()>(*item)), Ok(items.clone()));
    let begun = AtomicUsize::new(0);
    let fail = |item: &i32| {
        begun.fetch_add(1, SeqCst);
        Err::<(), _>(*item)
    };
    assert_eq!(jobs.map(&items, fail), Err(0));
    assert!(begun.into_inner() <= thread::available_parallelism().unwrap().get());
}

#[test]
fn maps_that_run_at_once_share_the_slots_and_return_the_tokens() {
    for tokens in 0..3 {
        let client = Client::new(tokens).unwrap();
        let jobs = Jobs::under(client.clone()).unwrap();
        let running = AtomicUsize::new(0);
        let work = |_: &()| {
            let others = running.fetch_add(1, SeqCst);
            thread::sleep(Duration::from_millis(1));
            running.fetch_sub(1, SeqCst);
            if others <= tokens { Ok(()) } else { Err(others) }
        };
        thread::scope(|scope| {
            (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(jobs.map(&[(); 10], work), Ok(vec![(); 10]))))
        });
        drop(jobs);
        assert_eq!(client.available().unwrap(), tokens);
    }
}
