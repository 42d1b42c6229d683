//! Names, types and tables of a Minmaxer model, and its lowering.
