//! The example workbooks are what their script makes.

#[path = "../../examples/example_workbooks/books.rs"]
mod books;

use crate::{Book, recalculated};

#[test]
fn the_examples_are_up_to_date() {
    let kept: [&[u8]; 2] =
        [include_bytes!("../../../../examples/taxes.xlsx"), include_bytes!("../../../../examples/colony.xlsx")];
    for ((name, made), kept) in books::all().unwrap().into_iter().zip(kept) {
        let [made, kept] = [&made[..], kept].map(|bytes| Book::read(bytes).unwrap());
        let [made, kept] = [made, kept].map(|book| format!("{:?}", (book.cells, book.names)));
        assert!(made == kept, "remake {name}: cargo run -p minmaxer-workbook --example example_workbooks");
    }
}
