package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	maxSkew = time.Second
	// maxLagSeconds allows for a replica that, when idle, acknowledges once a second.
	maxLagSeconds = 1
)

type doctor struct {
	*deployment
	wantReplicas uint
	now          func() time.Time

	report  strings.Builder
	unsound bool
}

func (d *doctor) examine(ctx context.Context, out io.Writer) error {
	for _, primary := range d.primaries {
		if info := d.checkNode(ctx, primary); info != nil {
			d.checkReplicas(ctx, primary.Options().Addr, info)
		}
	}
	if _, err := io.WriteString(out, d.report.String()); err != nil || !d.unsound {
		return err
	}
	return errProblems
}

func (d *doctor) ok(addr, finding string) { d.note("ok", addr, finding) }

func (d *doctor) problem(addr, finding string) {
	d.unsound = true
	d.note("PROBLEM", addr, finding)
}

func (d *doctor) note(verdict, addr, finding string) {
	fmt.Fprintf(&d.report, "%-7s  %s\n", verdict, printable(addr+"  "+finding))
}

// checkNode returns the node's INFO, or nil if it cannot be read.
func (d *doctor) checkNode(ctx context.Context, node *redis.Client) map[string]string {
	addr := node.Options().Addr
	info, err := readInfo(ctx, node)
	if err != nil {
		d.problem(addr, "cannot be checked: "+d.redact(err.Error()))
		return nil
	}
	switch policy := info["maxmemory_policy"]; {
	case policy == "noeviction":
		d.ok(addr, "eviction: noeviction keeps locks")
	case info["maxmemory"] == "0":
		d.problem(addr, "eviction: "+policy+" can drop a held lock once maxmemory is set; set maxmemory-policy noeviction")
	default:
		d.problem(addr, "eviction: "+policy+" can drop a held lock; set maxmemory-policy noeviction")
	}
	d.checkClock(ctx, node)
	return info
}

func (d *doctor) checkClock(ctx context.Context, node *redis.Client) {
	const advice = " this machine's; a failover can then expire locks early or lower fences"
	addr := node.Options().Addr
	// The node read its clock between these two times, so a slow reply is no skew.
	sent := d.now()
	theirs, err := node.Time(ctx).Result()
	switch ahead, behind := theirs.Sub(d.now()), sent.Sub(theirs); {
	case err != nil:
		d.problem(addr, "clock: cannot be read: "+d.redact(err.Error()))
	case ahead > maxSkew:
		d.problem(addr, fmt.Sprint("clock: ", ahead.Round(time.Millisecond), " ahead of", advice))
	case behind > maxSkew:
		d.problem(addr, fmt.Sprint("clock: ", behind.Round(time.Millisecond), " behind", advice))
	default:
		d.ok(addr, fmt.Sprint("clock: within ", maxSkew, " of this machine's"))
	}
}

func (d *doctor) checkReplicas(ctx context.Context, addr string, info map[string]string) {
	if info["role"] != "master" {
		d.problem(addr, "is a replica, where no lock can be taken; give the URL of its primary")
		return
	}
	var count uint
	for ; info[fmt.Sprint("slave", count)] != ""; count++ {
		d.checkReplica(ctx, addr, info[fmt.Sprint("slave", count)])
	}
	if count < d.wantReplicas {
		d.problem(addr, fmt.Sprintf("replicas: %d connected, %d wanted; with none, a restart forgets every lock", count, d.wantReplicas))
	} else {
		d.ok(addr, fmt.Sprintf("replicas: %d connected", count))
	}
}

// checkReplica reads a line such as "ip=10.0.0.2,port=6379,state=online,offset=14,lag=0".
func (d *doctor) checkReplica(ctx context.Context, primary, line string) {
	fields := map[string]string{}
	for field := range strings.SplitSeq(line, ",") {
		name, value, _ := strings.Cut(field, "=")
		fields[name] = value
	}
	addr := net.JoinHostPort(fields["ip"], fields["port"])
	if lag, err := strconv.Atoi(fields["lag"]); err != nil || lag > maxLagSeconds || fields["state"] != "online" {
		d.problem(addr, fmt.Sprintf("replica of %s lags: %s, last heard %ss ago; grants wait for it", primary, fields["state"], fields["lag"]))
		return
	}
	replica := d.dial(addr)
	defer func() { _ = replica.Close() }() // it has only read
	d.checkNode(ctx, replica)
}
