subroutine directives(x, y, z, boxes, frames, atoms, bin_width, counts)
  use iso_fortran_env, only: int64
  implicit none
  integer, parameter :: bins = 2000
  integer, intent(in) :: frames, atoms
  real, intent(in) :: x(atoms, frames), y(atoms, frames), z(atoms, frames)
  real, intent(in) :: boxes(3, frames), bin_width
  integer(int64), intent(out) :: counts(0:bins - 1)
  integer :: frame, i, j, bin
  real :: dx, dy, dz

  counts = 0
  ! TODO: offload these loops, with their data. Four directives, and no other change.
  do frame = 1, frames
    do i = 1, atoms
      do j = i + 1, atoms
        dx = offset(x(i, frame), x(j, frame), boxes(1, frame))
        dy = offset(y(i, frame), y(j, frame), boxes(2, frame))
        dz = offset(z(i, frame), z(j, frame), boxes(3, frame))
        bin = int(sqrt(dx**2 + dy**2 + dz**2) / bin_width)
        if (bin < bins) then
          counts(bin) = counts(bin) + 2
        end if
      end do
    end do
  end do

contains

  ! The offset along one axis from a to the nearest image of b.
  pure real function offset(a, b, side)
    real, value :: a, b, side
    offset = b - a
    offset = offset - side * anint(offset / side)
  end function offset

end subroutine directives
