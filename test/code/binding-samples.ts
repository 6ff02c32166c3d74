// Small projects for references.test.ts, one for each language whose names are bound.
//
// A comment at the end of a line says how that line uses a symbol: `=A.b` for resolved, `~A.b` for dynamic and `?A.b`
// for by_name. For each symbol that a project marks, every line without its mark must be left out.

type Project = Record<string, string>;

const typescript: Project = {
  'tsconfig.json':
    '{ "compilerOptions": { "baseUrl": ".", /* A comment. */ "paths": { "@app/*": ["src/*"] } } }',
  'src/door.ts': `
export interface Closable { close(): void }
export class Door implements Closable {
  close() {}
  slam() { this.close(); } // =Door.close
  static make(): Door { return new Door(); }
}
export class Gate extends Door {}
export class Shop { close() {} }
export default function hall() { return new Door(); }
`,
  'src/index.ts': `export { Door as Entry, Shop } from './door.js';\nexport * as parts from './door';\n`,
  'src/use.ts': `
import { Entry, Shop, parts } from '@app/index';
import lobby, { Gate, type Closable } from './door';
import { Socket } from 'node:net';
class House<T extends Entry> {
  constructor(private front: Entry, private shop: Shop, readonly spare: T) {}
  async lock(all: Map<string, Entry[]>, later: Promise<Entry>, { back }: { back: Entry }) {
    this.front.close(); // =Door.close
    this.shop.close();
    this.spare.close(); // =Door.close
    all.get('a')?.forEach((each) => each.close()); // =Door.close
    (await later).close(); // =Door.close
    back.close(); // =Door.close
  }
}
function others(some: Closable, vague: any, socket: Socket, both: Entry | Shop) {
  some.close(); // ~Door.close
  vague.close(); // ?Door.close
  socket.close();
  both.close(); // ~Door.close
  if (vague instanceof Shop) vague.close();
  new Gate().close(); // =Door.close
  parts.Door.make().close(); // =Door.close
  lobby().close(); // =Door.close
  const door = new Entry();
  door.close = () => {}; // =Door.close
  { const door = new Shop(); door.close(); }
}
`,
};

const javascript: Project = {
  'pool.js': `
function Pool() {}
Pool.prototype.drain = function () {};
Pool.prototype.end = function () { this.drain(); }; // =Pool.drain
module.exports = Pool;
`,
  'sink.js': 'class Sink { drain() {} }\nmodule.exports = { Sink };\n',
  'use.js': `
const Pool = require('./pool');
const { Sink } = require('./sink');
class App {
  constructor() { this.pool = new Pool(); this.sink = new Sink(); }
  /** @param {Pool} other */
  stop(other, vague) {
    this.pool.drain(); // =Pool.drain
    this.sink.drain();
    other.drain(); // =Pool.drain
    vague.drain(); // ?Pool.drain
  }
}
`,
};

const python: Project = {
  'app/__init__.py': 'from .tap import Tap as Valve\n',
  'app/tap.py': `
class Base:
    def shut(self): ...
class Tap(Base):
    def __init__(self, shut=False): ...
    def shut(self):
        super().shut()
    @classmethod
    def make(cls):
        return cls()
class Lid:
    def shut(self): ...
if __name__ == "__main__":
    from .tap import Tap
`,
  'tests/conftest.py': `
import pytest
from app.tap import Tap
@pytest.fixture
def tap():
    yield Tap()
@pytest.fixture
def spare(tap):
    return tap
`,
  'tests/test_tap.py': `
def test_shut(tap, spare, unknown):
    tap.shut() # =Tap.shut
    spare.shut() # =Tap.shut
    unknown.shut() # ?Tap.shut
`,
  'tests/test_lid.py': `
import pytest
from app.tap import Lid
@pytest.fixture
def tap():
    return Lid()
def test_shut(tap):
    tap.shut()
`,
  'use.py': `
import re
from typing import Optional
T = TypeVar('T')
from app import Valve
from app.tap import Base, Lid
import app.tap as taps
class Sink:
    def __init__(self, hot: "Optional[Valve]", given):
        self.hot = hot
        self.lid = Lid()
        self.given = given
    @property
    def cold(self) -> Valve: ...
    def stop(self, all: dict[str, Valve], some: Base, vague):
        self.hot.shut()  # =Tap.shut
        self.lid.shut()
        self.cold.shut()  # =Tap.shut
        self.given.shut()  # =Tap.shut
        [each.shut() for each in all.values()]  # =Tap.shut
        some.shut()  # ~Tap.shut
        vague.shut()  # ?Tap.shut
        taps.Tap.make().shut()  # =Tap.shut
Sink(None, given=Valve(shut=True))
class Shuttable(Protocol):
    def shut(self): ...
def finish(some: Shuttable):
    some.shut()  # ~Tap.shut
class Wire(asyncio.Protocol):
    def __init__(self):
        self.tap = Valve()
        self.tap.shut()  # =Tap.shut
class Worker(Thread): ...
class Proxy(Thread):
    def __getattr__(self, name): ...
Worker().shut()
Proxy().shut()  # ?Tap.shut
class Lazy(Generic[T]):
    def __get__(self, instance, owner) -> T: ...
class Kitchen:
    tap: Lazy[Valve] = Lazy()
def converted(tap: "Valve | str | None", other: Base):
    if tap is None:
        tap = Valve()
    elif not isinstance(tap, Valve):
        tap = Valve(tap)
    tap.shut()  # =Tap.shut
    other = Valve(other)
    other.shut()  # =Tap.shut
    Kitchen().tap.shut()  # =Tap.shut
    re.compile("a").match("b").shut()
def reassigned(again):
    thing = Lid()
    thing.shut()
    thing = Valve()
    thing.shut()  # =Tap.shut
    if again():
        thing = Lid()
    thing.shut()  # ~Tap.shut
`,
};

const go: Project = {
  'go.mod': 'module example.com/shop\n',
  'store/store.go': `package store
type Flusher interface { Flush() error }
type Disk struct{}
func (d *Disk) Flush() error { return nil }
type Cached struct { *Disk }
type Log struct{}
func (l Log) Flush() {}
func Open() (*Disk, error) { return nil, nil }
`,
  'main.go': `package main
import (
	"bufio"
	st "example.com/shop/store"
	"example.com/other"
)
func shadow(st string, disk *st.Disk) { disk.Flush() } // =Disk.Flush
func run(some st.Flusher, cached st.Cached, all map[string][]*st.Disk, log st.Log, w *bufio.Writer) {
	disk, _ := st.Open()
	disk.Flush() // =Disk.Flush
	cached.Flush() // =Disk.Flush
	some.Flush() // ~Disk.Flush
	log.Flush()
	w.Flush()
	other.Get().Flush() // ?Disk.Flush
	for _, disk := range all["a"] { disk.Flush() } // =Disk.Flush
	switch each := some.(type) {
	case *st.Disk: each.Flush() // =Disk.Flush
	}
}
`,
};

const java: Project = {
  'a/Job.java': 'package a;\npublic interface Job { void start(); }\n',
  'a/Build.java': `package a;
public class Build implements Job {
  public void start() {}
  public Build again() { start(); return this; } // =Build.start
  class Step { void go() { start(); } } // =Build.start
}
`,
  'a/Car.java': 'package a;\npublic class Car { public void start() {} }\n',
  'b/Use.java': `package b;
import a.*;
import java.util.List;
class Use {
  Build build;
  void run(Job job, Car car, List<Build> all, Thread thread) {
    build.again().start(); // =Build.start
    job.start(); // ~Build.start
    car.start();
    thread.start();
    all.forEach(each -> each.start()); // =Build.start
    all.forEach(Build::start); // =Build.start
    Outside.get().start(); // ?Build.start
    { Car build = car; build.start(); }
  }
}
`,
};

const csharp: Project = {
  'Cart.cs': `namespace Shop.Core;
public interface IEmptiable {
  void Fill()
#if DEFAULTS
  { }
#else
  ;
#endif
  void Empty();
}
public partial class Cart : IEmptiable { public void Empty() {} }
public class Bin { public void Empty() {} }
public static class Extras { public static Cart Twin(this Cart cart) => cart; }
`,
  'Cart.More.cs': `namespace Shop.Core {
  partial class Cart { void Reset() { Empty(); } } // =Cart.Empty
}
`,
  'Use.cs': `using Shop.Core;
class Use {
  Cart Mine { get; }
  async Task Run(IEmptiable some, Bin bin, List<Cart> all, Task<Cart> later, object vague) {
    Mine?.Empty(); // =Cart.Empty
    Mine.Twin().Empty(); // =Cart.Empty
    some.Empty(); // ~Cart.Empty
    bin.Empty();
    foreach (var each in all) each.Empty(); // =Cart.Empty
    (await later).Empty(); // =Cart.Empty
    if (vague is Cart cart) cart.Empty(); // =Cart.Empty
    Outside.Get().Empty(); // ?Cart.Empty
  }
}
`,
};

const kotlin: Project = {
  'Lamp.kt': `package home
interface Light {
  fun dim()
}
class Lamp : Light {
  override fun dim() {}
  companion object {
    fun make() = Lamp()
  }
}
class Screen {
  fun dim() {}
}
fun Lamp.night() = dim() // =Lamp.dim
`,
  'Use.kt': `package use
import home.Lamp as Bulb
import home.*
class Room(private val lamp: Bulb?, val screen: Screen) {
  fun run(some: Light, all: List<Bulb>) {
    lamp?.dim() // =Lamp.dim
    screen.dim()
    some.dim() // ~Lamp.dim
    all.forEach { it.dim() } // =Lamp.dim
    Bulb.make().apply { dim() } // =Lamp.dim
    with(screen) { dim() }
    outside().dim() // ?Lamp.dim
  }
}
`,
};

const rust: Project = {
  'Cargo.toml': '[package]\nname = "my-farm"\n',
  'src/lib.rs': 'mod pump;\npub use pump::{Fan, Pump as Well};\n',
  'src/pump.rs': `
pub struct Pump;
impl Pump {
    pub fn new() -> Result<Self, ()> { Ok(Pump) }
    pub fn halt(&self) {}
    fn reset(&self) { self.halt(); } // =Pump.halt
}
pub struct Fan;
impl Fan { pub fn halt(&self) {} }
`,
  'tests/farm.rs': `
use my_farm::{Fan, Well};
fn run(shared: Arc<Mutex<Well>>, fan: &Fan, maybe: Option<Well>) {
    Well::new()?.halt(); // =Pump.halt
    shared.lock().unwrap().halt(); // =Pump.halt
    fan.halt();
    if let Some(fan) = maybe { fan.halt(); } // =Pump.halt
    assert!(Well::new().unwrap().halt()); // =Pump.halt
    outside::get().halt(); // ?Pump.halt
}
farm_test!(halts, |well: Well| { well.halt(); }); // =Pump.halt
`,
};

const c: Project = {
  'queue.h':
    'struct queue { int depth; };\ntypedef struct { int depth; } well_t;\nstruct queue *first(void);\n',
  'use.c': `#include "queue.h"
static struct queue spare = { .depth = 1 }; // =queue.depth
int run(struct queue *queue, well_t *well) {
  queue->depth++; // =queue.depth
  well->depth++;
  first()->depth++; // =queue.depth
  return OUTSIDE(queue)->depth; // ?queue.depth
}
`,
};

const cpp: Project = {
  'table.h': `namespace db {
class Source { public: virtual void Seek() = 0; };
class Table : public Source { public: void Seek() override; void Rewind(); struct Rep; Rep* rep_; };
class Tape { public: void Seek(); void Rewind(); struct Rep; Rep* rep_; };
}
`,
  'table.cc': `#include "table.h"
namespace db {
struct Table::Rep { Table* source; };
void Table::Seek() {}
void Table::Rewind() {
  Seek(); // =Table.Seek
  rep_->source->Seek(); // =Table.Seek
}
}
`,
  'tape.cc': `#include "table.h"
namespace db {
struct Tape::Rep { Tape* source; };
void Tape::Rewind() { rep_->source->Seek(); }
}
`,
  'use.cc': `#include "table.h"
using namespace db;
void Run(std::unique_ptr<Table> table, Source& some, Tape tape, std::vector<db::Table*> all) {
  table->Seek(); // =Table.Seek
  some.Seek(); // ~Table.Seek
  tape.Seek();
  for (auto* each : all) each->Seek(); // =Table.Seek
  Outside()->Seek(); // ?Table.Seek
  from_macro->Seek(); // ?Table.Seek
}
struct TableTest { Table* table_; };
TEST_F(TableTest, Seeks) {
  table_->Seek(); // =Table.Seek
}
`,
};

const php: Project = {
  'Mail.php': `<?php
namespace App\\Post;
interface Sendable { function send(); }
class Mail implements Sendable {
  function send() {}
  static function make(): static { return new static(); }
}
class Fax { function send() {} }
`,
  'Office.php': `<?php
namespace App;
use App\\Post\\{Mail as Letter, Fax, Sendable};
class Office {
  /** @var Letter[] */
  private array $all;
  function __construct(private Letter $letter, private Fax $fax) {}
  function run(Sendable $some, $vague) {
    $this->letter->send(); // =Mail.send
    $send = $this->fax->send($send);
    $some->send(); // ~Mail.send
    $vague->send(); // ?Mail.send
    Post\\Mail::make()->send(); // =Mail.send
    foreach ($this->all as $each) $each->send(); // =Mail.send
  }
}
`,
};

/** Stands for the languages that have no rules for types. */
const ruby: Project = {
  'bell.rb': `
class Bell
  def ring; end
  def twice
    self.ring # =Bell.ring
  end
end
class Phone
  def ring; end
  def call(bell)
    self.ring
    bell.ring # ?Bell.ring
  end
end
`,
};

export const PROJECTS = { typescript, javascript, python, go, java, csharp, kotlin, rust, c, cpp, php, ruby };
