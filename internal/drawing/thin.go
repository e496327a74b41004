package drawing

import (
	"cmp"
	"slices"
)

// A drawing with more than crowded arrows loses those that others imply, and is then cut to maxArrows.
const (
	crowded   = 20
	maxArrows = 60
)

// mostCompared bounds the search for implied arrows, which is quadratic.
const mostCompared = 1000

// thin hides sound edges until the drawing is readable. It never hides a marked one.
func (d *Drawing) thin() {
	before := len(d.arrows)
	if before > crowded {
		d.keepNearFaults(mostCompared)
		d.dropImplied()
		d.keepNearFaults(maxArrows)
	}
	d.hidden = before - len(d.arrows)
}

// dropImplied drops each sound arrow whose end can be reached by other sound arrows.
func (d *Drawing) dropImplied() {
	next := make([][]int, len(d.locks))
	for _, a := range d.arrows {
		if a.mark == sound {
			next[a.from] = append(next[a.from], a.to)
		}
	}
	d.arrows = slices.DeleteFunc(d.arrows, func(a arrow) bool {
		if a.mark != sound {
			return false
		}
		next[a.from] = slices.DeleteFunc(next[a.from], func(to int) bool { return to == a.to })
		if distances(next, []int{a.from})[a.to] < len(next) {
			return true
		}
		next[a.from] = append(next[a.from], a.to)
		return false
	})
}

// keepNearFaults cuts the drawing to most arrows: those nearest to the marked ones, and after them those of the busiest locks.
func (d *Drawing) keepNearFaults(most int) {
	if len(d.arrows) <= most {
		return
	}
	neighbours := make([][]int, len(d.locks))
	var faulty []int
	marked := 0
	for _, a := range d.arrows {
		neighbours[a.from], neighbours[a.to] = append(neighbours[a.from], a.to), append(neighbours[a.to], a.from)
		if a.mark != sound {
			faulty, marked = append(faulty, a.from, a.to), marked+1
		}
	}
	distance := distances(neighbours, faulty)
	remoteness := func(a arrow) int {
		if a.mark != sound {
			return -1
		}
		return min(distance[a.from], distance[a.to])
	}
	traffic := func(a arrow) int { return min(len(neighbours[a.from]), len(neighbours[a.to])) }
	slices.SortStableFunc(d.arrows, func(a, b arrow) int {
		return cmp.Or(remoteness(a)-remoteness(b), traffic(b)-traffic(a))
	})
	d.arrows = d.arrows[:max(marked, most)]
}

// distances returns how many steps each lock is from the nearest start. That is len(next) if no path leads there.
func distances(next [][]int, starts []int) []int {
	distance := slices.Repeat([]int{len(next)}, len(next))
	for _, start := range starts {
		distance[start] = 0
	}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		for _, to := range next[queue[0]] {
			if distance[to] == len(next) {
				distance[to], queue = distance[queue[0]]+1, append(queue, to)
			}
		}
	}
	return distance
}
