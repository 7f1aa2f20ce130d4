//! A drawn route is as long as the answer, and leads from the start to a goal over free cells.

use salto_solver::route::Tile;

#[test]
fn each_problems_route_takes_as_long_as_its_answer() {
    for (problem, input, moves) in [
        ("knight", "3 4\nC.#.\n....\nX#..\n", 2),
        ("whirlpool", "1\n3\n0 2 0\n1 1 0\n0 0 0\n0 0\n2 2\n", 6),
        (
            "robot",
            "5\n0 0 0 1 1\n0 0 0 1 0\n0 1 0 1 1\n1 1 0 0 1\n0 0 0 0 0\n",
            7,
        ),
        ("monocycle", "1 6\nS....T\n0 0\n", 6),
    ] {
        let output = salto_solver::solve(problem, input.as_bytes()).unwrap();
        assert!(
            output
                .split_whitespace()
                .any(|word| word == moves.to_string()),
            "{problem}: {output}"
        );
        let route = salto_solver::routes(problem, input.as_bytes())
            .unwrap()
            .remove(0);
        let covers = |stop: usize, tile| {
            route.stops[stop]
                .iter()
                .any(|&cell| route.tiles[cell] == tile)
        };
        assert_eq!(route.stops.len(), moves + 1, "{problem}");
        assert!(
            covers(0, Tile::Start) && covers(moves, Tile::Goal),
            "{problem}"
        );
        assert!(
            (0..=moves).all(|stop| !covers(stop, Tile::Blocked)),
            "{problem}"
        );
    }
}

#[test]
fn a_goal_that_cannot_be_reached_has_no_route() {
    assert!(
        salto_solver::routes("knight", b"1 2\nCX\n").unwrap()[0]
            .stops
            .is_empty()
    );
}
