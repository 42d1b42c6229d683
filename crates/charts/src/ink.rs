//! Colors by their purpose. Those of series follow Okabe and Ito's "Color Universal Design" (2002), which readers with
//! any common kind of color blindness can tell apart.

macro_rules! inks {
    ($($ink:ident $class:literal $light:literal $dark:literal,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum Ink {
            #[default]
            $($ink,)*
            /// The same in light and dark.
            Fixed([u8; 3]),
        }

        /// CSS that recolors every drawing in an element of the class `report`, for a reader who prefers dark pages.
        pub const DARK_STYLE: &str = concat!(
            "@media screen and (prefers-color-scheme: dark) {\n",
            $(".report .f-", $class, " { fill: ", $dark, " } .report .s-", $class, " { stroke: ", $dark, " }\n",)*
            "}\n"
        );

        impl Ink {
            /// Its class, if it changes in the dark, and its color in the light.
            pub(crate) fn parts(self) -> (Option<&'static str>, [u8; 3]) {
                match self {
                    $(Ink::$ink => (Some($class), channels($light)),)*
                    Ink::Fixed(color) => (None, color),
                }
            }
        }
    };
}

inks! {
    Blue "blue" 0x0072b2 "#56b4e9",
    Orange "orange" 0xe69f00 "#f0ab2b",
    Green "green" 0x009e73 "#2fc79b",
    Pink "pink" 0xcc79a7 "#e094bf",
    Sky "sky" 0x56b4e9 "#4f86e0",
    Red "red" 0xd55e00 "#f0702e",
    Yellow "yellow" 0xc9bb12 "#f0e442",
    Grey "grey" 0x7b8494 "#9aa3b2",
    Text "text" 0x1b2230 "#e7eaf0",
    Muted "muted" 0x596273 "#a3acbb",
    Rule "rule" 0xaab1bd "#566073",
    Grid "grid" 0xe5e8ed "#2b3240",
    Panel "panel" 0xf4f6f9 "#1d232e",
    Paper "paper" 0xffffff "#141922",
    Good "good" 0x00745a "#45d1a6",
    Bad "bad" 0xb8430a "#ff8f5a",
    Doubt "doubt" 0x8a6100 "#f2c14e",
}

impl Ink {
    pub const SERIES: [Ink; 8] =
        [Ink::Blue, Ink::Orange, Ink::Green, Ink::Pink, Ink::Sky, Ink::Red, Ink::Yellow, Ink::Grey];

    /// They repeat after eight.
    pub fn series(place: usize) -> Ink {
        Ink::SERIES[place % Ink::SERIES.len()]
    }
}

fn channels(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}
