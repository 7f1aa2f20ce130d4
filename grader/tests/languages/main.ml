let rec depth n = if n = 0 then 0 else (depth (n - 1) mod 1000000007) + 1

let () =
  Scanf.scanf "%s %d" (fun task n ->
      print_int (if task = "fill" then List.length (List.init n (fun _ -> Bytes.make 1048576 'x')) else depth n))
