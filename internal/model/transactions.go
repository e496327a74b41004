package model

const (
	sqlQueries   = "{Exec,Query,QueryRow}{,Context}"
	sqlxQueries  = "{MustExec,Queryx,QueryRowx,NamedExec,NamedQuery}{,Context}"
	sqlxScans    = "{Get,Select}{,Context}"
	pgxQueries   = "{Exec,Query,QueryRow,QueryFunc}"
	pgxBulk      = "{CopyFrom,SendBatch}"
	gormReads    = "{First,Take,Last,Find,FindInBatches,FirstOrInit,Count,Row,Rows,Scan,Pluck}"
	gormWrites   = "{Create,CreateInBatches,Save,FirstOrCreate,Update,Updates,UpdateColumn,UpdateColumns,Delete,Exec}"
	xormReads    = "{Get,Find,FindAndCount,Count,Exist,Iterate,Rows,Query,QueryString,QueryInterface,Sum,SumInt,Sums,SumsInt}"
	xormWrites   = "{Exec,Insert,InsertOne,InsertMulti,Update,Delete}"
	xormHandles  = xorm + ".{Engine,EngineGroup,Session,Interface,EngineInterface}"
	gormFailure  = gorm + ".DB.Error"
	bunWriteKind = "{Insert,Update,Delete,Merge,Raw,TruncateTable}Query"
)

var transactionRows = []Row{
	{Func: sql + ".DB.{Begin,BeginTx}", Does: Begin, On: Receiver, Traits: CancelEnds},
	{Func: "{" + sql + "," + bun + "}.Conn.BeginTx", Does: Begin, On: Receiver, Traits: CancelEnds | Pinned},
	{Func: "{" + sql + "," + pgx + "," + pgxpool + "," + bun + "," + EntClient + "}.Tx.Commit", Does: Commit, On: Receiver},
	{Func: "{" + sql + "," + pgx + "," + pgxpool + "," + bun + "," + EntClient + "}.Tx.Rollback", Does: Rollback, On: Receiver},
	{Func: "{" + sql + "," + bun + "}.{DB,Conn,IConn}." + sqlQueries, Does: Statement, On: Receiver, Value: Arg(0), Traits: AfterContext},
	{Func: "{" + sql + "," + bun + "}.Tx." + sqlQueries, Does: Statement, On: Receiver, Value: Arg(0), Traits: AfterContext | OnTx},
	{Func: "{" + sql + "," + sqlx + "}.{DB,Tx}.{Prepare,Preparex,PrepareNamed}{,Context}", Does: Same, On: Receiver},
	{Func: sql + ".Stmt.Exec{,Context}", Does: Statement, On: Receiver, Traits: Writes},
	{Func: sql + ".Stmt.{Query,QueryRow}{,Context}", Does: Statement, On: Receiver},
	{Func: "{" + sql + "," + sqlx + "}.Tx.{Stmt,Stmtx,NamedStmt}{,Context}", Does: Same, On: Receiver},

	{Func: sqlx + ".DB.{Beginx,BeginTxx,MustBegin,MustBeginTx}", Does: Begin, On: Receiver, Traits: CancelEnds},
	{Func: sqlx + ".Conn.BeginTxx", Does: Begin, On: Receiver, Traits: CancelEnds | Pinned},
	{Func: "{" + sqlx + ".NewDb," + bun + ".NewDB}", Does: Same, On: Arg(0)},
	{Func: sqlx + ".{DB,Tx}.Unsafe", Does: Same, On: Receiver},
	{Func: sqlx + ".{Stmt,NamedStmt}.{Exec,MustExec}{,Context}", Does: Statement, On: Receiver, Traits: Writes},
	{Func: sqlx + ".*." + sqlxQueries, Does: Statement, On: Receiver, Value: Arg(0), Traits: AfterContext},
	{Func: sqlx + ".*." + sqlQueries, Does: Statement, On: Receiver, Value: Arg(0), Traits: AfterContext},
	{Func: sqlx + ".*." + sqlxScans, Does: Statement, On: Receiver, Value: Arg(1), Traits: AfterContext},
	{Func: sqlx + "." + sqlxQueries, Does: Statement, On: Arg(0), Value: Arg(1), Traits: AfterContext},
	{Func: sqlx + "." + sqlxScans, Does: Statement, On: Arg(0), Value: Arg(2), Traits: AfterContext},

	{Func: "{" + pgxpool + ".Pool," + pgx + ".Tx," + pgxpool + ".Tx}.{Begin,BeginTx}", Does: Begin, On: Receiver},
	{Func: "{" + pgx + "," + pgxpool + "}.Conn.{Begin,BeginTx}", Does: Begin, On: Receiver, Traits: Pinned},
	{Func: "{" + pgx + ".Conn.Close," + pgxpool + ".Conn.Release}", Does: CloseSession, On: Receiver},
	{Func: pgx + ".BeginFunc", Does: Begin, On: Arg(1), Callback: Arg(2)},
	{Func: pgx + ".BeginTxFunc", Does: Begin, On: Arg(1), Callback: Arg(3)},
	{Func: "{" + pgx + "," + pgxpool + "}.{Pool,Tx,Conn}.BeginFunc", Does: Begin, On: Receiver, Callback: Arg(1)},
	{Func: "{" + pgx + "," + pgxpool + "}.{Pool,Conn}.BeginTxFunc", Does: Begin, On: Receiver, Callback: Arg(2)},
	{Func: pgxpool + ".Pool." + pgxQueries, Does: Statement, On: Receiver, Value: Arg(1)},
	{Func: pgxpool + ".Pool." + pgxBulk, Does: Statement, On: Receiver, Traits: Writes},
	{Func: "{" + pgx + "," + pgxpool + "}.Conn." + pgxQueries, Does: Statement, On: Receiver, Value: Arg(1), Traits: Pinned},
	{Func: "{" + pgx + "," + pgxpool + "}.Tx." + pgxQueries, Does: Statement, On: Receiver, Value: Arg(1), Traits: OnTx},
	{Func: "{" + pgx + "," + pgxpool + "}.{Tx,Conn}." + pgxBulk, Does: Statement, On: Receiver, Traits: Writes | Pinned},

	{Func: gorm + ".DB.{Begin,BeginTx}", Does: Begin, On: Receiver, Field: gormFailure},
	{Func: gorm + ".DB.Transaction", Does: Begin, On: Receiver, Callback: Arg(0)},
	{Func: gorm + ".DB.Commit", Does: Commit, On: Receiver},
	{Func: gorm + ".DB.{Rollback,RollbackUnlessCommitted}", Does: Rollback, On: Receiver},
	{Func: gorm + ".*." + gormReads, Does: Statement, On: Receiver, Traits: Chains},
	{Func: gorm + ".*." + gormWrites, Does: Statement, On: Receiver, Traits: Writes | Chains},
	{Func: gorm + ".DB.Session", Does: Same, On: Receiver, Value: Arg(0), Field: gorm + ".Session.DryRun"},
	{Func: gorm + ".G", Does: Same, On: Arg(0)},
	{Func: gorm + ".*.*", Does: Same, On: Receiver},

	{Func: bun + ".{DB,Tx,IDB}.{Begin,BeginTx}", Does: Begin, On: Receiver, Traits: CancelEnds},
	{Func: bun + ".{DB,Tx,Conn,IDB}.RunInTx", Does: Begin, On: Receiver, Callback: Arg(2)},
	{Func: bun + "." + bunWriteKind + ".{Exec,Scan}", Does: Statement, On: Receiver, Traits: Writes},
	{Func: bun + ".SelectQuery.{Exec,Scan,Rows,Count,Exists,ScanAndCount}", Does: Statement, On: Receiver},
	{Func: bun + ".{Select,Insert,Update,Delete,Merge,Raw}Query.Conn", Does: Same, On: Arg(0)},
	{Func: bun + ".{Select,Insert,Update,Delete,Merge,Raw,TruncateTable}Query.*", Does: Same, On: Receiver},
	{Func: bun + ".{DB,Tx,Conn,IDB}.New{Select,Insert,Update,Delete,Merge,Raw,TruncateTable}", Does: Same, On: Receiver},

	{Func: xormHandles + "." + xormReads, Does: Statement, On: Receiver},
	{Func: xormHandles + "." + xormWrites, Does: Statement, On: Receiver, Traits: Writes},
	{Func: xormHandles + ".NewSession", Does: NewSession, On: Receiver},
	{Func: xormHandles + ".*", Does: Same, On: Receiver},
	{Func: xorm + ".Engine.Transaction", Does: Begin, On: Receiver, Callback: Arg(0)},
	{Func: xorm + ".Session.Begin", Does: Begin, On: Receiver, Traits: InPlace},
	{Func: xorm + ".Session.Commit", Does: Commit, On: Receiver, Traits: InPlace},
	{Func: xorm + ".Session.{Rollback,Close}", Does: Rollback, On: Receiver, Traits: InPlace},

	{Func: EntClient + ".Client.{Tx,BeginTx}", Does: Begin, On: Receiver, Traits: CancelEnds},
	{Func: EntClient + ".NewTxContext", Does: WithValue, On: Arg(0), Value: Arg(1)},
	{Func: EntClient + ".TxFromContext", Does: ContextValue, On: Arg(0)},
	{Func: EntClient + ".*.{Save,Exec,ExecContext,ID}{,X}", Does: Statement, On: Receiver, Traits: Writes},
	{
		Func: EntClient + ".*.{All,First,FirstID,Only,OnlyID,Count,Exist,IDs,Get,Scan,Strings,Ints,QueryContext}{,X}",
		Does: Statement, On: Receiver,
	},
	{Func: EntClient + ".*.*", Does: Same, On: Receiver},
}
