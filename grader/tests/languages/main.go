package main

import (
	"bytes"
	"fmt"
)

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return depth(n-1)%1000000007 + 1
}

func main() {
	var task string
	var n int
	fmt.Scan(&task, &n)
	if task != "fill" {
		fmt.Println(depth(n))
		return
	}
	var kept [][]byte
	for len(kept) < n {
		kept = append(kept, bytes.Repeat([]byte{1}, 1<<20))
	}
	fmt.Println(len(kept))
}
