//! How the crates that find answers build them.
//!
//! Answers are `#[non_exhaustive]`, so that they can gain fields, and Rust then lets no other crate write one out. So each
//! derives a twin that is exhaustive and has no name, and [`build!`] fills in that. A forgotten field is still an error.

pub(crate) use macro_rules_attribute::derive;

/// An answer that [`build!`] can make. The public library does not export this, so users cannot.
pub trait Build {
    type Twin;

    fn from_twin(twin: Self::Twin) -> Self;

    fn into_twin(self) -> Self::Twin;
}

/// Takes a struct expression, as in `build!(Effort { steps, ..before })`.
#[macro_export]
macro_rules! build {
    ($($name:ident)::+ { $($field:ident $(: $value:expr)?),* $(, ..$rest:expr)? $(,)? }) => {{
        type Built = $($name)::+;
        type Twin = <Built as $crate::Build>::Twin;
        <Built as $crate::Build>::from_twin(Twin {
            $($field $(: $value)?,)*
            $(..<Built as $crate::Build>::into_twin($rest))?
        })
    }};
}

macro_rules! Twin {
    ($(#[$_own:meta])* pub struct $name:ident { $($(#[$_docs:meta])* pub $field:ident: $ty:ty,)* }) => {
        const _: () = {
            pub struct Twin {
                $(pub $field: $ty,)*
            }

            #[doc(hidden)]
            impl $crate::Build for $name {
                type Twin = Twin;

                #[inline]
                fn from_twin(Twin { $($field),* }: Twin) -> Self {
                    Self { $($field),* }
                }

                #[inline]
                fn into_twin(self) -> Twin {
                    Twin { $($field: self.$field),* }
                }
            }
        };
    };
}
pub(crate) use Twin;
