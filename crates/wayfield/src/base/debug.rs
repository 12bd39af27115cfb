//! `Debug` output for types that hold too much to print.

/// Implements `Debug` with only the given fields. Type parameters go first, in brackets.
macro_rules! brief_debug {
    ($([$($generics:tt)*])? $name:ident $(<$($argument:tt),*>)?, |$it:ident| $($field:ident: $value:expr),*) => {
        impl<$($($generics)*)?> std::fmt::Debug for $name $(<$($argument),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let ($it, mut out) = (self, f.debug_struct(stringify!($name)));
                out$(.field(stringify!($field), &$value))*.finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use brief_debug;
