//! Every example game parses with no complaint.

mod support;

#[test]
fn every_example_parses_clean() {
    let examples = support::examples();
    assert!(examples.len() >= 10);
    for (name, text) in examples {
        assert_eq!(support::complaints(&text), Vec::<String>::new(), "in {name}");
        assert!(!support::tree(&text).contains('?'), "{name} has a broken value");
    }
}
