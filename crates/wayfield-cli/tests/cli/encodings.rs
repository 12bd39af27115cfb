//! Text in the encodings that came before UTF-8.

use crate::support::folder;

#[test]
fn names_are_read_in_their_own_encoding() {
    for (name, bytes) in [
        ("Müller", &b"M\xfcller"[..]),
        ("Больница", b"\xc1\xee\xeb\xfc\xed\xe8\xf6\xe0"),
        ("Tromsø Bodø", b"Troms\xf8 Bod\xf8"),
        ("Liège", b"Li\xe8ge"),
        ("Forlì", b"Forl\xec"),
        ("Þingvellir", b"\xdeingvellir"),
    ] {
        let folder = folder(&[("m.txt", "..\n")]);
        folder.write("p.csv", [b"row,col,name\n0,0,", bytes, b"\n"].concat());
        assert_eq!(folder.json("matrix m.txt --from p.csv")["from"][0], name);
    }
}

#[test]
fn each_byte_of_a_map_in_windows_1252_is_one_cell() {
    let folder = folder(&[]);
    for (byte, symbol) in [0xa4, 0xa7, 0xb0, 0xb7, 0xd7, 0xe9].map(|it: u8| (it, char::from(it))) {
        folder.write("m.txt", [b'S', byte, byte, byte, byte, b'E', b'\n']);
        folder.write("l.csv", [b"class,cost\n", &[byte][..], b",2\n"].concat());
        for legend in ["l.csv", &format!("{symbol}=2")] {
            let field = folder.field(&format!("field m.txt --from S --legend {legend}"));
            assert_eq!(field, "0 2 4 6 8 9", "{symbol}");
        }
    }
}
