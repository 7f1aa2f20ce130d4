//! Problems of many shapes: a maker of inputs, and a strict reader that also says whether a fault shows.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub struct Shape {
    pub name: &'static str,
    /// An input of about this many elements.
    make: fn(&mut ChaCha8Rng, usize) -> String,
    /// `None` if the input is illegal, else whether the fault shows.
    read: fn(&mut Lines) -> Option<bool>,
    /// The size of the smallest input that shows the fault.
    pub smallest: usize,
}

impl Shape {
    pub fn inputs(&self) -> Vec<String> {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        [3, 4, 5, 7, 9, 12, 16, 20, 26, 32]
            .map(|size| (self.make)(&mut random, size))
            .into()
    }

    pub fn fails(&self, input: &[u8]) -> Option<bool> {
        let mut lines = Lines(str::from_utf8(input).ok()?.strip_suffix('\n')?.split('\n'));
        (self.read)(&mut lines).filter(|_| lines.0.next().is_none())
    }
}

struct Lines<'a>(std::str::Split<'a, char>);

impl Lines<'_> {
    fn list(&mut self, len: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        let list: Vec<i64> = self
            .0
            .next()?
            .split_terminator(' ')
            .map(|token| token.parse().ok())
            .collect::<Option<_>>()?;
        (list.len() as i64 == len && list.iter().all(|value| range.contains(value))).then_some(list)
    }

    fn fields<const N: usize>(&mut self, range: RangeInclusive<i64>) -> Option<[i64; N]> {
        self.list(N as i64, range)?.try_into().ok()
    }

    fn table(&mut self, rows: i64, len: i64, range: RangeInclusive<i64>) -> Option<Vec<Vec<i64>>> {
        (0..rows).map(|_| self.list(len, range.clone())).collect()
    }

    fn board(&mut self, rows: i64, columns: i64) -> Option<Vec<Vec<u8>>> {
        let row = |_| {
            self.0
                .next()
                .filter(|row| row.len() as i64 == columns)
                .map(|row| row.as_bytes().to_vec())
        };
        let board: Vec<_> = (0..rows).map(row).collect::<Option<_>>()?;
        (board.concat().iter().filter(|&&cell| cell == b'S').count() == 1).then_some(board)
    }
}

fn line<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(" ")
        + "\n"
}

fn numbers(random: &mut ChaCha8Rng, len: usize, range: RangeInclusive<i64>) -> String {
    line((0..len).map(|_| random.random_range(range.clone())))
}

fn board(random: &mut ChaCha8Rng, size: usize) -> String {
    let (rows, columns) = (random.random_range(2..=size), size);
    let mut cells: Vec<_> = (0..rows * columns)
        .map(|_| if random.random_bool(0.4) { '#' } else { '.' })
        .collect();
    cells[random.random_range(0..rows * columns)] = 'S';
    line([rows, columns])
        + &cells
            .chunks(columns)
            .map(|row| String::from_iter(row) + "\n")
            .collect::<String>()
}

fn has_block(board: &[Vec<u8>]) -> bool {
    board
        .windows(2)
        .any(|rows| (1..rows[0].len()).any(|at| rows.iter().all(|row| row[at - 1..=at] == *b"##")))
}

/// The edges of a connected graph with no loops or repeats, from 1.
fn edges(random: &mut ChaCha8Rng, vertices: usize, extra: usize) -> Vec<[usize; 2]> {
    let mut names: Vec<_> = (1..=vertices).collect();
    names.shuffle(random);
    let mut edges: Vec<_> = (1..vertices)
        .map(|new| [names[new], names[random.random_range(0..new)]])
        .collect();
    for _ in 0..extra {
        let [a, b] = [(); 2].map(|()| random.random_range(1..=vertices));
        if a != b && !edges.contains(&[a, b]) && !edges.contains(&[b, a]) {
            edges.push([a, b]);
        }
    }
    edges
}

/// The greatest degree, if the graph is connected and simple.
fn degree(vertices: i64, edges: &[Vec<i64>]) -> Option<usize> {
    let mut seen = HashSet::new();
    let simple = edges.iter().all(|e| {
        e[0] != e[1] && e[0].max(e[1]) <= vertices && seen.insert([e[0].min(e[1]), e[0].max(e[1])])
    });
    let mut reached = HashSet::from([1]);
    for edge in edges.iter().cycle().take(edges.len() * vertices as usize) {
        if reached.contains(&edge[0]) || reached.contains(&edge[1]) {
            reached.extend(&edge[..2]);
        }
    }
    let degrees = (1..=vertices).map(|vertex| {
        edges
            .iter()
            .filter(|edge| edge[..2].contains(&vertex))
            .count()
    });
    degrees
        .max()
        .filter(|_| simple && reached.len() as i64 == vertices)
}

pub const SHAPES: [Shape; 15] = [
    Shape {
        name: "an array with its length",
        make: |random, n| line([n]) + &numbers(random, n, -1000..=1000),
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            Some(
                lines
                    .list(n, -1000..=1000)?
                    .windows(3)
                    .any(|w| w[0] > w[1] && w[1] > w[2]),
            )
        },
        smallest: "3\n2 1 0\n".len(),
    },
    Shape {
        name: "a sorted array and a key",
        make: |random, n| {
            let mut list: Vec<i64> = (0..n).map(|_| random.random_range(100..=999)).collect();
            list.sort_unstable();
            line([n as i64, list[n / 2]]) + &line(list)
        },
        read: |lines| {
            let [n, key] = lines.fields(1..=999)?;
            Some(
                lines
                    .list(n, 1..=999)
                    .filter(|list| list.is_sorted())?
                    .windows(3)
                    .any(|w| w[0] < key && w[1] == key && key < w[2]),
            )
        },
        smallest: "3 2\n1 2 3\n".len(),
    },
    Shape {
        name: "a permutation",
        make: |random, n| {
            let mut list: Vec<_> = (1..=n).collect();
            list.shuffle(random);
            line([n]) + &line(list)
        },
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            let list = lines
                .list(n, 1..=n)
                .filter(|list| (1..=n).all(|value| list.contains(&value)))?;
            Some(
                list.windows(4)
                    .any(|w| w[0] < w[1] && w[1] > w[2] && w[2] < w[3]),
            )
        },
        smallest: "4\n1 3 2 4\n".len(),
    },
    Shape {
        name: "a weighted graph",
        make: |random, n| {
            let edges = edges(random, n, 2 * n);
            line([n, edges.len()])
                + &edges
                    .iter()
                    .map(|&[a, b]| line([a, b, random.random_range(1..=500)]))
                    .collect::<String>()
        },
        read: |lines| {
            let [n, m] = lines.fields(0..=500)?;
            Some(degree(n, &lines.table(m, 3, 1..=500)?)? >= 3 && m >= n)
        },
        smallest: "4 4\n1 2 1\n1 3 1\n1 4 1\n2 3 1\n".len(),
    },
    Shape {
        name: "a tree with values",
        make: |random, n| {
            line([n])
                + &numbers(random, n, 1..=999)
                + &edges(random, n, 0)
                    .into_iter()
                    .map(line)
                    .collect::<String>()
        },
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            let values = lines.list(n, 1..=999)?;
            Some(
                degree(n, &lines.table(n - 1, 2, 1..=n)?)? >= 3
                    && values.iter().any(|&value| value > 5),
            )
        },
        smallest: "4\n1 1 1 6\n1 2\n1 3\n1 4\n".len(),
    },
    Shape {
        name: "a string",
        make: |random, n| {
            (0..4 * n)
                .map(|_| char::from(random.random_range(b'a'..=b'f')))
                .collect::<String>()
                + "\n"
        },
        read: |lines| {
            let text = lines.0.next().filter(|text| {
                !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase())
            })?;
            Some(
                text.as_bytes()
                    .windows(3)
                    .any(|w| w[0] == w[2] && w[0] != w[1]),
            )
        },
        smallest: "aba\n".len(),
    },
    Shape {
        name: "a binary string with its length",
        make: |random, n| line([n]) + &numbers(random, n, 0..=1).replace(' ', ""),
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            Some(
                lines
                    .0
                    .next()
                    .filter(|text| {
                        text.len() as i64 == n && text.bytes().all(|b| b"01".contains(&b))
                    })?
                    .contains("110"),
            )
        },
        smallest: "3\n110\n".len(),
    },
    Shape {
        name: "range queries",
        make: |random, n| {
            let array = numbers(random, n, 1..=99);
            let query = |_| {
                let [a, b] = [(); 2].map(|()| random.random_range(1..=n));
                line([a.min(b), a.max(b)])
            };
            line([n]) + &array + &line([n + 3]) + &(0..n + 3).map(query).collect::<String>()
        },
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            let (array, [q]) = (lines.list(n, 1..=99)?, lines.fields(1..=100)?);
            let queries = lines
                .table(q, 2, 1..=n)
                .filter(|all| all.iter().all(|query| query[0] <= query[1]))?;
            Some(queries.iter().any(|query| {
                query[0] > 1 && array[query[0] as usize - 1] > array[query[1] as usize - 1]
            }))
        },
        smallest: "3\n1 2 1\n1\n2 3\n".len(),
    },
    Shape {
        name: "queries of two kinds",
        make: |random, n| {
            let query = |_| {
                if random.random_bool(0.6) {
                    format!("push {}\n", random.random_range(1..=999))
                } else {
                    "pop\n".into()
                }
            };
            line([n]) + &(0..n).map(query).collect::<String>()
        },
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            let query = |text: &str| {
                if text == "pop" {
                    Some(0)
                } else {
                    text.strip_prefix("push ")?.parse().ok().filter(|&v| v > 0)
                }
            };
            let queries: Vec<i64> = (0..n)
                .map(|_| query(lines.0.next()?))
                .collect::<Option<_>>()?;
            Some(
                queries
                    .windows(3)
                    .any(|w| w[0] > w[1] && w[1] > 0 && w[2] == 0),
            )
        },
        smallest: "3\npush 2\npush 1\npop\n".len(),
    },
    Shape {
        name: "counted cases",
        make: |random, n| {
            let case = |_| {
                let len = random.random_range(1..=n);
                line([len]) + &numbers(random, len, 0..=99)
            };
            line([n / 2]) + &(0..n / 2).map(case).collect::<String>()
        },
        read: |lines| {
            let [cases] = lines.fields(1..=100)?;
            let lengths = (0..cases).map(|_| {
                lines
                    .fields(1..=100)
                    .and_then(|[n]| Some(lines.list(n, 0..=99)?.len()))
            });
            Some(
                lengths
                    .collect::<Option<Vec<_>>>()?
                    .windows(2)
                    .any(|w| w[0] > w[1]),
            )
        },
        smallest: "2\n2\n0 0\n1\n0\n".len(),
    },
    Shape {
        name: "boards up to a terminator",
        make: |random, n| (0..1 + n % 3).map(|_| board(random, n)).collect::<String>() + "0 0\n",
        read: |lines| {
            let mut fails = None;
            loop {
                match lines.fields(0..=100)? {
                    [0, 0] => return fails,
                    [rows, columns] => {
                        fails = fails.max(Some(has_block(&lines.board(rows, columns)?)))
                    }
                }
            }
        },
        smallest: "2 3\nS##\n.##\n0 0\n".len(),
    },
    Shape {
        name: "a board with coordinates",
        make: |random, n| {
            let board = board(random, n);
            let rows = board.lines().count() - 1;
            board + &line([random.random_range(1..=rows), random.random_range(1..=n)])
        },
        read: |lines| {
            let [rows, columns] = lines.fields(1..=100)?;
            let (board, [row, column]) = (lines.board(rows, columns)?, lines.fields(1..=100)?);
            Some(
                *board.get(row as usize - 1)?.get(column as usize - 1)? == b'#'
                    && row > 1
                    && column > 1,
            )
        },
        smallest: "2 2\nS.\n.#\n2 2\n".len(),
    },
    Shape {
        name: "a square grid with coordinates from 0",
        make: |random, n| {
            line([n])
                + &(0..n)
                    .map(|_| numbers(random, n, 0..=2))
                    .collect::<String>()
                + &line([n % 3, n - 1 - n % 2])
        },
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            let (grid, [row, column]) = (lines.table(n, n, 0..=2)?, lines.fields(0..=n - 1)?);
            Some(
                row != column
                    && grid[row as usize].contains(&2)
                    && grid.iter().any(|cells| cells[column as usize] == 1),
            )
        },
        smallest: "2\n2 1\n0 0\n0 1\n".len(),
    },
    Shape {
        name: "a symmetric matrix",
        make: |random, n| {
            let keys: Vec<i64> = (0..n * n).map(|_| random.random_range(1..=99)).collect();
            line([n])
                + &(0..n)
                    .map(|a| {
                        line((0..n).map(|b| {
                            if a == b {
                                0
                            } else {
                                keys[a.min(b) * n + a.max(b)]
                            }
                        }))
                    })
                    .collect::<String>()
        },
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            let (d, all) = (lines.table(n, n, 0..=99)?, || 0..n as usize);
            all()
                .all(|a| d[a][a] == 0 && all().all(|b| d[a][b] == d[b][a]))
                .then_some(())?;
            Some(all().any(|a| all().any(|b| all().any(|c| d[a][b] + d[b][c] < d[a][c]))))
        },
        smallest: "3\n0 1 0\n1 0 0\n0 0 0\n".len(),
    },
    Shape {
        name: "lists with their own lengths",
        make: |random, n| {
            let list = |_| {
                let len = random.random_range(1..=6);
                format!("{len} {}", numbers(random, len, 1..=999))
            };
            line([n]) + &(0..n).map(list).collect::<String>()
        },
        read: |lines| {
            let [n] = lines.fields(1..=100)?;
            let length = |text: &str| {
                text.split(' ')
                    .next()?
                    .parse()
                    .ok()
                    .filter(|&len: &usize| len + 1 == text.split(' ').count())
            };
            Some(
                (0..n)
                    .map(|_| length(lines.0.next()?))
                    .collect::<Option<Vec<_>>>()?
                    .iter()
                    .any(|&len| len >= 3),
            )
        },
        smallest: "1\n3 1 1 1\n".len(),
    },
];
