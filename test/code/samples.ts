// A small file in each language, with its symbols and the uses of `Target`, which is also in a comment and a string.
export const SAMPLES: Record<string, { text: string; symbols: string; uses: string }> = {
  'a.c': {
    text: `#define MAX(a) Target(a, \\
	"Target") // Target
#error no Target
typedef struct { int size; } box;
struct ops { int (*open)(void); };
enum color { RED };
/* Target */
static int __init
probe(char __user *to)
{
	struct Target *local = "Target";
	list_for_each(a, b) {
		Target(a);
	}
}
int shadow(int Target) { return Target; }
`,
    symbols:
      'macro MAX, struct box, field box.size, struct ops, field ops.open, enum color, constant color.RED, function probe, function shadow',
    uses: 'call in MAX, type in probe, call in probe',
  },
  'a.cpp': {
    text: `namespace net {
template <class T> class Pool : public Target {
  int size_;
  T& get() { return Target<T>("Target"); } // Target
};
template <class T> int *Pool<T>::put(int a) { return 0; }
using Id = Target;
}
`,
    symbols: 'module net, class Pool, field Pool.size_, method Pool.get, method Pool.put, type Id',
    uses: 'extends in Pool, call in Pool.get, type in Id',
  },
  'a.cs': {
    text: `using Lib.Target;
namespace App;
public class Cart : Target {
  const int Max = 1;
  public int Count { get; }
  void Add(Target item) {
    var local = $"Target {Target.Make()}"; // Target
    new Target();
  }
}
interface IShop { void Open(); }
`,
    symbols:
      'class Cart, constant Cart.Max, field Cart.Count, method Cart.Add, interface IShop, method IShop.Open',
    uses: 'import, extends in Cart, type in Cart.Add, other in Cart.Add, call in Cart.Add',
  },
  'a.go': {
    text: `package shop
const Max = 1
type Cart[T any] struct {
	Target
	items []T
}
type Opener interface { Open() }
// Target
func (c *Cart[T]) Add(t Target) {
	var local = "Target"
	pkg.Target(local)
}
`,
    symbols:
      'constant Max, struct Cart, field Cart.items, interface Opener, method Opener.Open, method Cart.Add',
    uses: 'extends in Cart, type in Cart.Add, call in Cart.Add',
  },
  'A.java': {
    text: `import lib.Target;
public class Cart extends Base<Target> implements Target {
  static final int MAX = 1;
  Cart() { int local = 1; }
  enum State { OPEN }
  /** Target */
  void add() { new Target("Target"); }
}
`,
    symbols:
      'class Cart, constant Cart.MAX, method Cart.Cart, enum Cart.State, constant Cart.State.OPEN, method Cart.add',
    uses: 'import, type in Cart, extends in Cart, call in Cart.add',
  },
  'a.kt': {
    text: `import lib.Target
class Cart(val size: Int, seed: Int) : Target() {
  fun add(item: Target) {
    val local = "Target" // Target
    Target { local }
  }
  companion object {
    fun of() = 1
  }
}
fun Cart.empty() = true
@Target2(A.B)
annotation class Required
fun \`is\`() = 1
`,
    symbols:
      'class Cart, field Cart.size, method Cart.add, method Cart.of, method Cart.empty, class Required, function is',
    uses: 'import, extends in Cart, type in Cart.add, call in Cart.add',
  },
  'a.lua': {
    text: `local Cart = {}
function Cart:add()
  local x = "Target" -- Target
  Target { x }
end
local function helper() end
function operator.eq() end
`,
    symbols: 'variable Cart, method Cart.add, function helper, method operator.eq',
    uses: 'call in Cart.add',
  },
  'a.php': {
    text: `<?php
namespace App;
use Lib\\Target;
class Cart extends Target {
  const MAX = 1;
  private $items;
  function add(Target $Target) {
    $this->Target("Target"); // Target
  }
}
function helper() {}
`,
    symbols: 'class Cart, constant Cart.MAX, field Cart.items, method Cart.add, function helper',
    uses: 'import, extends in Cart, type in Cart.add, call in Cart.add',
  },
  'a.py': {
    text: `from lib import Target
MAX = 1
class Cart(Target):
    size: int = 0
    @cached
    def add(self, item: Target):
        """Target"""
        local = f"Target {Target()}"  # Target
def shadow(Target):
    return Target
`,
    symbols: 'constant MAX, class Cart, field Cart.size, method Cart.add, function shadow',
    uses: 'import, extends in Cart, type in Cart.add, call in Cart.add',
  },
  'a.rb': {
    text: `module Shop
  class Cart < Target
    attr_reader :size
    def self.empty?
      local = "Target" # Target
      Target.new
    end
  end
end
`,
    symbols: 'module Shop, class Shop.Cart, field Shop.Cart.size, method Shop.Cart.empty?',
    uses: 'extends in Shop.Cart, call in Shop.Cart.empty?',
  },
  'a.rs': {
    text: `use lib::Target;
pub struct Cart<T> { size: T }
impl<T> Target for Cart<T> {
    fn add(&self, item: Target) {
        let local = "Target"; // Target
        log!(Target(local));
    }
}
cfg_net! {
    pub fn bind() {}
}
mod tests { fn works() {} }
`,
    symbols: 'struct Cart, field Cart.size, method Cart.add, function bind, module tests, function works',
    uses: 'import, extends, type in Cart.add, call in Cart.add',
  },
  'a.scala': {
    text: `import lib.Target
case class Cart(size: Int) extends Target {
  def add(item: Target) = {
    val local = "Target" // Target
    Target(local)
  }
}
trait Shop
`,
    symbols: 'class Cart, field Cart.size, method Cart.add, interface Shop',
    uses: 'import, extends in Cart, type in Cart.add, call in Cart.add',
  },
  'a.sh': {
    text: `PREFIX=/usr
git-sync() {
  local x="Target" # Target
  Target "$x"
}
`,
    symbols: 'constant PREFIX, function git-sync',
    uses: 'call in git-sync',
  },
  'a.swift': {
    text: `import Target
struct Cart: Target {
  var size = 0
}
extension Cart {
  func add(item: Target) {
    let local = "Target" // Target
    Target(local)
  }
}
`,
    symbols: 'struct Cart, field Cart.size, method Cart.add',
    uses: 'import, extends in Cart, type in Cart.add, call in Cart.add',
  },
  'a.ts': {
    text: `import { Target } from './Target';
export const make = (item: Target) => {
  const local = \`Target \${new Target()}\`; // Target
};
export class Cart extends Target {
  constructor(private size: number) {}
  add = () => Target<number>(1);
}
interface Shop { open(): void }
type Id = string;
const shadow = (Target) => Target;
`,
    symbols:
      'function make, class Cart, method Cart.constructor, field Cart.size, method Cart.add, interface Shop, method Shop.open, type Id, function shadow',
    uses: 'import, type in make, call in make, extends in Cart, call in Cart.add',
  },
  'a.jsx': {
    text: `const Target = require('Target');
function Cart() {}
Cart.prototype.add = function () {
  return <Target>a Target</Target>;
};
exports.open = () => {};
lib.util.pad = function () {};
`,
    symbols: 'function Cart, method Cart.add, function open, method lib.util.pad',
    uses: 'import, call in Cart.add, other in Cart.add',
  },
  'a.vue': {
    text: `<template>
  <!-- Target -->
  <p title="Target" @click="Target()">a Target {{ Target }}</p>
</template>
<script setup lang="ts" generic="T extends A<B>">
import Target from './a';
function add() {}
</script>
<style>.Target {}</style>
`,
    symbols: 'function add',
    uses: 'call, other, import',
  },
};
