//! The smallest whole TrueType font, for tests.

/// Each character is a triangle of its own shape, `height` thousandths of an em tall.
pub fn font_with(characters: &str, height: i16) -> Vec<u8> {
    let mut characters: Vec<_> = characters.chars().map(u32::from).collect();
    characters.sort_unstable();
    characters.dedup();
    let count = characters.len() as i16 + 1;
    let shorts = |it: &[i16]| -> Vec<u8> { it.iter().flat_map(|it| it.to_be_bytes()).collect() };
    let longs = |it: &[u32]| -> Vec<u8> { it.iter().flat_map(|it| it.to_be_bytes()).collect() };

    let (mut glyphs, mut places) = (Vec::new(), vec![0]);
    for index in 0..count {
        // One contour, its box, its last point, no hints, three points on the curve, their steps.
        glyphs.extend(shorts(&[1, 100, 0, 900, height, 2, 0]));
        glyphs.extend([1, 1, 1]);
        glyphs.extend(shorts(&[100, 10 * index, 800 - 10 * index, 0, height, -height]));
        places.push(glyphs.len() as u32);
    }
    let mut map = shorts(&[0, 1, 0, 4, 0, 12, 12, 0]);
    map.extend(longs(&[16 + 12 * characters.len() as u32, 0, characters.len() as u32]));
    map.extend(characters.iter().zip(1..).flat_map(|(&code, glyph)| longs(&[code, code, glyph])));
    let (mut head, mut horizontal) = ([0; 27], [0; 18]);
    (head[0], head[9], head[25]) = (1, 1000, 1);
    (horizontal[0], horizontal[17]) = (1, count);
    let tables = [
        (b"cmap", map),
        (b"glyf", glyphs),
        (b"head", shorts(&head)),
        (b"hhea", shorts(&horizontal)),
        (b"hmtx", shorts(&[1000, 100].repeat(count as usize))),
        (b"loca", longs(&places)),
        (b"maxp", shorts(&[0, 0x5000, count])),
    ];

    let (mut file, mut offset) = (shorts(&[1, 0, 7, 0, 0, 0]), 12 + 16 * 7);
    for (name, table) in &tables {
        file.extend(longs(&[u32::from_be_bytes(**name), 0, offset, table.len() as u32]));
        offset += table.len() as u32;
    }
    file.extend(tables.into_iter().flat_map(|(_, table)| table));
    file
}
