package model

// CondLock is the field in which a condition variable keeps its lock.
const CondLock = "sync.Cond.L"

const (
	atomicFlags = "{sync/atomic,go.uber.org/atomic}.{Bool,Int32,Uint32}"
	atomicWords = "{Int32,Uint32}"
)

var concurrencyRows = []Row{
	{Func: "{sync.WaitGroup," + errgroup + ".Group}.{Go,TryGo}", Does: Start, On: Receiver, Callback: Arg(0)},
	{Func: "{sync.WaitGroup," + errgroup + ".Group}.Wait", Does: Join, On: Receiver},
	{Func: "github.com/sourcegraph/conc{,/pool}.*.Go", Does: Start, On: Receiver, Callback: Arg(0)},
	{Func: "github.com/sourcegraph/conc{,/pool}.*.Wait", Does: Join, On: Receiver},
	{Func: "sync.{WaitGroup.Done,Cond.Signal,Cond.Broadcast}", Does: Signal, On: Receiver},
	{Func: "{io,os,net}.Pipe", Does: NewPipe},
	{Func: atomicFlags + ".Load", Does: AtomicLoad, On: Receiver},
	{Func: atomicFlags + ".{Store,Swap}", Does: AtomicStore, On: Receiver, Value: Arg(0)},
	{Func: atomicFlags + ".CompareAndSwap", Does: AtomicStore, On: Receiver, Key: Arg(0), Value: Arg(1)},
	{Func: "sync/atomic.Load" + atomicWords, Does: AtomicLoad, On: Arg(0)},
	{Func: "sync/atomic.{Store,Swap}" + atomicWords, Does: AtomicStore, On: Arg(0), Value: Arg(1)},
	{Func: "sync/atomic.CompareAndSwap" + atomicWords, Does: AtomicStore, On: Arg(0), Key: Arg(1), Value: Arg(2)},
	{Func: "sync.WaitGroup.Add", Does: Enlist, On: Receiver},
	{Func: "sync.NewCond", Does: NewCond, On: Arg(0)},
	{Func: "sync.Cond.Wait", Does: CondWait, On: Receiver},
	{Func: "sync.Once.Do", Does: RunOnce, On: Receiver, Callback: Arg(0)},
	{Func: "sync.{OnceFunc,OnceValue,OnceValues}", Does: WrapOnce, Callback: Arg(0)},

	{Func: "sync.Map.Range", Does: Run, Callback: Arg(0), Traits: Maybe},
	{Func: "{slices,maps}.{Contains,Index,Delete,Compact,Min,Max}Func", Does: Run, Callback: Arg(1), Traits: Maybe},
	{Func: "{sort.Search,path/filepath.Walk,path/filepath.WalkDir}", Does: Run, Callback: Arg(1), Traits: Maybe},
	{Func: "net/http.HandlerFunc.ServeHTTP", Does: Run, Callback: Receiver},
	{Func: "golang.org/x/sync/singleflight.Group.Do", Does: Run, Callback: Arg(1)},
	{Func: "github.com/{avast/retry-go.Do,avast/retry-go.DoWithData}", Does: Run, Callback: Arg(0)},
	{Func: "github.com/cenkalti/backoff.{Retry,RetryNotify,RetryWithData}", Does: Run, Callback: Arg(0), Traits: AfterContext},
	{Func: "github.com/sethvargo/go-retry.Do", Does: Run, Callback: Arg(2)},
	{Func: "github.com/sony/gobreaker.CircuitBreaker.Execute", Does: Run, Callback: Arg(0)},

	{Func: "time.Sleep", Does: Pause, Value: Arg(0)},
	{Func: "runtime.Gosched", Does: Pause},
	{Func: "time.{After,Tick,NewTimer,NewTicker}", Does: Timer, Value: Arg(0)},
	{Func: "time.{Timer,Ticker}.Reset", Does: Rearm, On: Receiver, Value: Arg(0)},

	{Func: "{os.Exit,syscall.Exit,runtime.Goexit}", Does: Exit},
	{Func: "{log,log.Logger}.{Fatal,Panic}{,f,ln}", Does: Exit},
	{Func: "testing.{common,TB}.{Fatal,Fatalf,FailNow,Skip,Skipf,SkipNow}", Does: Exit},
	{Func: "github.com/sirupsen/logrus{,.Logger,.Entry,.FieldLogger}.{Fatal,Panic}{,f,ln}", Does: Exit},
	{Func: "go.uber.org/zap.{Logger,SugaredLogger}.{Fatal,Panic}{,f,w,ln}", Does: Exit},
	{Func: "github.com/rs/zerolog{.Logger,/log}.{Fatal,Panic}", Does: Exit},
	{Func: "{k8s.io/klog,github.com/golang/glog}.{Fatal,Exit}{,f,ln}", Does: Exit},
	{Func: "github.com/stretchr/testify/{require,assert}{,.Assertions}.{NoError,Nil,True}{,f}", Does: Assert},
	{Func: "gotest.tools/assert.{NilError,Assert}", Does: Assert},
}

// Printf describes the methods of a logger whose implementation is not known.
var Printf = Row{Does: Format, Value: Arg(0)}

var valueRows = []Row{
	{Func: "fmt.{Sprintf,Errorf,Printf}", Does: Format, Value: Arg(0)},
	{Func: "{log,log.Logger}.Printf", Does: Format, Value: Arg(0)},
	{Func: "fmt.Fprintf", Does: Format, On: Arg(0), Value: Arg(1)},
	{Func: "fmt.{Fprint,Fprintln}", Does: Format, On: Arg(0)},
	{Func: "fmt.Appendf", Does: Format, Value: Arg(1)},
	{Func: "fmt.{Sprint,Sprintln,Print,Println}", Does: Format},
	{Func: "{log,log.Logger}.{Print,Println}", Does: Format},
	{Func: "github.com/sirupsen/logrus{,.Logger,.Entry}.{Debug,Info,Warn,Error}f", Does: Format, Value: Arg(0)},
	{Func: "go.uber.org/zap.SugaredLogger.{Debug,Info,Warn,Error}f", Does: Format, Value: Arg(0)},
	{Func: "{k8s.io/klog,github.com/golang/glog}.{Info,Warning,Error}f", Does: Format, Value: Arg(0)},
	{Func: "encoding/json.{Marshal,MarshalIndent,Encoder.Encode}", Does: Encode, On: Arg(0), Field: "MarshalJSON"},
	{Func: "log/slog{,.Logger}.{Debug,Info,Warn,Error}{,Context}", Does: Format, Field: "LogValue"},
	{Func: "{strings.Builder,bytes.Buffer}.Write{String,Byte,Rune}", Does: WriteText, On: Receiver, Value: Arg(0)},
	{Func: "{strings.Builder,bytes.Buffer}.String", Does: ReadText, On: Receiver},
	{Func: "strings.Join", Does: JoinText, On: Arg(0), Value: Arg(1)},
	{Func: "{path,path/filepath}.Join", Does: JoinText, On: Arg(0)},
	{Func: "strings.{Replace,ReplaceAll}", Does: ReplaceText, On: Arg(0), Key: Arg(1), Value: Arg(2)},
	{Func: "strings.{ToLower,TrimSpace,Clone}", Does: Same, On: Arg(0)},

	{Func: "{slices,golang.org/x/exp/slices}.{Sort,Sorted,SortedFunc,SortedStableFunc}", Does: Sort, On: Arg(0)},
	{Func: "{slices,golang.org/x/exp/slices}.{SortFunc,SortStableFunc}", Does: Sort, On: Arg(0), Callback: Arg(1)},
	{Func: "sort.{Strings,Ints}", Does: Sort, On: Arg(0)},
	{Func: "sort.{Slice,SliceStable}", Does: Sort, On: Arg(0), Callback: Arg(1)},
	{Func: "{slices.IsSorted,slices.IsSortedFunc,sort.StringsAreSorted,sort.SliceIsSorted}", Does: Sort, On: Arg(0)},
	{Func: "sort.{Sort,Stable}", Does: Sort, On: Arg(0), Field: "Len"},
	{Func: "container/heap.{Init,Fix}", Does: Encode, On: Arg(0), Field: "Len"},
	{Func: "container/heap.Push", Does: Encode, On: Arg(0), Field: "Push"},
	{Func: "container/heap.{Pop,Remove}", Does: Encode, On: Arg(0), Field: "Pop"},
	{Func: "{slices,golang.org/x/exp/slices}.{Compact,Clip,Collect}", Does: Same, On: Arg(0)},
	{Func: "{slices,golang.org/x/exp/slices}.Clone", Does: Copy, On: Arg(0)},
	{Func: "slices.Concat", Does: ConcatLists, On: Arg(0)},
	{Func: "slices.Values", Does: Same, On: Arg(0), Traits: YieldsValues},
	{Func: "slices.All", Does: Same, On: Arg(0), Traits: YieldsKeys | YieldsValues},
	{Func: "slices.Backward", Does: Same, On: Arg(0), Traits: YieldsKeys | YieldsValues | Backwards},
	{Func: "maps.Keys", Does: MapOrder, On: Arg(0), Traits: YieldsKeys},
	{Func: "maps.Values", Does: MapOrder, On: Arg(0), Traits: YieldsValues},
	{Func: "maps.All", Does: MapOrder, On: Arg(0), Traits: YieldsKeys | YieldsValues},
	{Func: "{golang.org/x/exp/maps,github.com/samber/lo}.{Keys,Values}", Does: MapOrder, On: Arg(0)},
	{Func: "sync.Map.Store", Does: MapStore, On: Receiver, Key: Arg(0), Value: Arg(1)},
	{Func: "sync.Map.{Load,LoadOrStore,LoadAndDelete}", Does: MapLoad, On: Receiver, Key: Arg(0)},

	{Func: "errors.New", Does: Fail},
	{Func: "github.com/pkg/errors.{New,Errorf}", Does: Fail},
	{Func: "google.golang.org/grpc/status.{Error,Errorf}", Does: Fail},
	{Func: "{errors,github.com/pkg/errors}.{Is,As}", Does: ErrorIs, On: Arg(0), Value: Arg(1)},

	{Func: "context.WithValue", Does: WithValue, On: Arg(0), Key: Arg(1), Value: Arg(2)},
	{Func: "context.Context.Value", Does: ContextValue, On: Receiver, Key: Arg(0)},
	{Func: "net/http.Request.WithContext", Does: Same, On: Arg(0)},
	{Func: "net/http.Request.Context", Does: Same, On: Receiver},
	{Func: "context.Context.Done", Does: Done, On: Receiver},
	{Func: "context.With{Cancel,Timeout,Deadline}{,Cause}", Does: WithCancel, On: Arg(0)},
	{Func: "context.WithoutCancel", Does: Detach, On: Arg(0)},
	{Func: "context.{Background,TODO}", Does: Detach},
}

// CalledByLibrary lists, by precedence, the methods that modelled functions call on
// a value which they are given as the named interface, or as the empty one for no name.
func CalledByLibrary(iface string) []string {
	switch iface {
	case "":
		return []string{"Format", "Error", "String", "LogValue"}
	case "io.Writer":
		return []string{"Write"}
	case "sort.Interface":
		return []string{"Len"}
	case "container/heap.Interface":
		return []string{"Push"}
	}
	return nil
}
